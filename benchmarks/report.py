"""Markdown tables, printed a row at a time."""


def table(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def ms(seconds):
    return f"{float(f'{seconds * 1000:.3g}'):,g}"
