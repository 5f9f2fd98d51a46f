"""The grader behind `lecture-pca grade`. `batch.grade_class` is the place to start reading."""
