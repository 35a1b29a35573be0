"""Results as text and as a chart."""

from dataclasses import dataclass
from statistics import median
from xml.sax.saxutils import escape

from .rig import Figures

ROW, LABELS, FULL_BAR, MARGIN = 18, 270, 300, 12


@dataclass(frozen=True)
class Result:
    case: str
    ours: Figures
    peers: Figures

    def shares(self) -> Figures:
        return {name: value / self.peers[name] for name, value in self.ours.items() if self.peers.get(name)}


def medians(rounds: list[Result]) -> Result:
    """Of each figure, over the rounds that have it."""

    def of(runs: list[Figures]) -> Figures:
        return {name: median(run[name] for run in runs if name in run) for name in runs[0]}

    return Result(rounds[0].case, of([each.ours for each in rounds]), of([each.peers for each in rounds]))


def _number(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def table(result: Result) -> str:
    shares = result.shares()
    lines = [f"{result.case:44}{'Tack':>10}" + (f"{'peer':>10}{'share':>10}" if result.peers else "")]
    for name, value in result.ours.items():
        beside = f"{_number(result.peers[name]):>10}{shares[name]:>10.1%}" if name in shares else ""
        lines.append(f"  {name:42}{_number(value):>10}{beside}")
    return "\n".join(lines) + "\n"


def chart(results: list[Result]) -> str:
    """A bar for each figure, as a share of the peer's."""
    parts, y = (
        [f'<text x="{MARGIN}" y="{ROW + 2}">Tack (blue) as a share of the peer (grey). Less is better.</text>'],
        28,
    )
    for result in filter(Result.shares, results):
        y += ROW
        parts.append(f'<text x="{MARGIN}" y="{y}" font-weight="bold">{escape(result.case)}</text>')
        for name, share in result.shares().items():
            y += ROW
            bar = f'<rect x="{LABELS}" y="{y - 11}" height="13"'
            values = f"{share:.1%} ({_number(result.ours[name])} of {_number(result.peers[name])})"
            parts.append(
                f'<text x="{2 * MARGIN}" y="{y}">{escape(name)}</text>{bar} width="{FULL_BAR}" fill="#ddd"/>'
                f'{bar} width="{min(share, 1) * FULL_BAR:.1f}" fill="#0b62a4"/>'
                f'<text x="{LABELS + FULL_BAR + 8}" y="{y}">{values}</text>'
            )
        y += ROW // 2
    size = f'width="{LABELS + FULL_BAR + 170}" height="{y + MARGIN}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([opening, f'<rect {size} fill="#fff"/>', *parts, "</svg>\n"])
