"""Regenerates the manual's pictures from real pages: `python docs/images/make_pictures.py`.

It needs the dev extra, and chromium on PATH.
"""

import io
import runpy
import shutil
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import permsearch

GAP = 24
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]

chromium = shutil.which("chromium") or sys.exit("there is no chromium on PATH")
diamond = permsearch.load("diamond")
player = permsearch.show(diamond, permsearch.solve(diamond, "1324506"))
comparison = permsearch.compare(diamond, strategies=["bfs", "bidirectional", "table"], random=50)
roads = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "roads.py"))["puzzle"]
lesson = permsearch.compare(
    "sliding:3x3",
    strategies="astar",
    heuristics=["none", "misplaced", "manhattan", "patterns:size=16K"],
    random=50,
    engine="compiled",
)


def save(picture, name, width):
    picture = picture.resize((width, width * picture.height // picture.width), Image.LANCZOS)
    small = picture.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    small.save(Path(__file__).with_name(name), optimize=True)


with sync_playwright() as driver:
    browser = driver.chromium.launch(executable_path=chromium, args=FLAGS)
    page = browser.new_page(device_scale_factor=2, reduced_motion="reduce")

    page.set_viewport_size({"width": 1120, "height": 700})
    page.set_content(permsearch.trace(roads).html())
    for _ in range(4):
        page.keyboard.press("ArrowRight")
    save(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), "trace.png", 1120)

    page = browser.new_page(device_scale_factor=2, reduced_motion="reduce")
    page.set_viewport_size({"width": 680, "height": 900})
    page.set_content(lesson.html())
    work = page.locator(".charts .card").first.screenshot()
    save(Image.open(io.BytesIO(work)).convert("RGB"), "lesson.png", 760)

    page.set_content(comparison.html())
    right = page.locator(".charts .card").last
    height = right.bounding_box()["height"]
    shots = [right.screenshot()]

    page.set_viewport_size({"width": 540, "height": 900})
    page.set_content(player.html)
    style = f".stage {{ height: {height}px }} .board {{ width: 320px }} .keys {{ display: none }}"
    page.add_style_tag(content=style)
    for _ in range(4):
        page.keyboard.press("ArrowRight")
    shots.insert(0, page.locator(".stage").screenshot())

cards = [Image.open(io.BytesIO(shot)) for shot in shots]
size = sum(card.width + GAP for card in cards) + GAP, cards[1].height + 2 * GAP
picture = Image.new("RGB", size, "#f5f6f8")
picture.paste(cards[0], (GAP, GAP))
picture.paste(cards[1], (cards[0].width + 2 * GAP, GAP))
save(picture, "overview.png", 1400)
