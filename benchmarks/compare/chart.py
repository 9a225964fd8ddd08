"""The README's chart: how often each contender is right, and how long it takes."""

import matplotlib.pyplot as plt

COLOURS = ["#0f62fe", "#8d8d8d", "#c6c6c6", "#f1c21b"]


def draw(rows, title, path):
    tasks = list(dict.fromkeys(row["task"] for row in rows))
    names = list(dict.fromkeys(row["contender"] for row in rows))
    figure, (right, seconds) = plt.subplots(
        1, 2, figsize=(10, 4.6), sharey=True, layout="constrained"
    )
    height = 0.8 / len(names)
    for number, name in enumerate(names):
        own = [row for row in rows if row["contender"] == name]
        places = [tasks.index(row["task"]) + number * height for row in own]
        style = {"height": height, "color": COLOURS[number]}
        bars = right.barh(places, [100 * r["right"] / r["cases"] for r in own], label=name, **style)
        right.bar_label(bars, [f"{r['right']}/{r['cases']}" for r in own], padding=2, fontsize=8)
        bars = seconds.barh(places, [row["median"] for row in own], **style)
        seconds.bar_label(bars, [f"{row['median']:.3g}" for row in own], padding=2, fontsize=8)
    right.set_yticks([place + 0.4 - height / 2 for place in range(len(tasks))], tasks)
    right.set(title="Right, %", xlim=(0, 112))
    right.invert_yaxis()
    seconds.set(title="Median seconds (log scale)", xscale="log")
    for axes in (right, seconds):
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=len(names), frameon=False)
    figure.suptitle(title)
    figure.savefig(path, dpi=110)
