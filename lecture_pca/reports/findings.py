"""What a check of the assumptions reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    """Something about the table that bears on the count."""

    kind: str
    """A stable name for programs, such as "dependent rows"."""
    serious: bool
    """Whether it can create components, so that no count should be reported until it is mended."""
    title: str
    """A clause that can follow "because"."""
    evidence: str
    advice: str
    chapter: int
    """The chapter that explains it."""

    @property
    def message(self) -> str:
        """The finding as a paragraph."""
        return f"{self.evidence} {self.advice} See Chapter {self.chapter}."
