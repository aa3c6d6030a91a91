"""From the findings of a search to the causes of a report."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from gridlab.analysis.check import mistakes, wording
from gridlab.analysis.check.reading import AS_DRAWN
from gridlab.analysis.check.report import Report
from gridlab.analysis.check.trials import Finding, OutOfTimeError
from gridlab.worlds.world import World


class Conclusion(NamedTuple):
    findings: list[Finding]
    """The likeliest first."""
    finished: bool
    """Whether the time sufficed."""
    exact: bool = True
    """Whether the findings give all the table's digits."""

    def layout(self, fitting: Iterable[str]) -> str:
        """Return the layout as drawn if the table fits so, or else the one that explains it."""
        first = next(iter(fitting))
        if first == AS_DRAWN or not self.findings:
            return first
        return mistakes.layout_of(self.findings[0].mistakes)

    def added_to(self, report: Report, world: World, otherwise: str) -> Report:
        """Return the report with its causes, or with the advice `otherwise` if there are none."""
        if not self.findings:
            message = f"{report.message} {wording.unexplained(self.finished)} {otherwise}"
            return replace(report, message=message.rstrip())
        best = self.findings[0].mistakes
        return replace(
            report,
            message=f"{report.message} {wording.explained(self.findings, exactly=self.exact)}",
            causes=tuple(mistake.cause for mistake in best),
            explanation=mistakes.as_world(world, best),
        )


def fewest(levels: Iterable[Iterable[Finding]]) -> Conclusion:
    """Return the findings of the first level that has any."""
    findings: list[Finding] = []
    finished = True
    try:
        for level in levels:
            # Extending keeps what was found before the time runs out.
            findings.extend(level)
            if findings:
                break
    except OutOfTimeError:
        finished = False
    return Conclusion(sorted(findings, key=lambda finding: finding.digits), finished)
