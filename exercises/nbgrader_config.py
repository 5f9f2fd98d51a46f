"""Settings for nbgrader, which reads this file when it is run in this folder."""

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "lecture_pca"
