// The assertions of browser-test.sh.
const assert = require("node:assert/strict");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const [executablePath, folder] = process.argv.slice(2);
const screens = [
  { name: "wide", width: 1100, colorScheme: "light" },
  { name: "tablet", width: 720, colorScheme: "dark" },
  { name: "narrow", width: 320, colorScheme: "light" },
];

// Runs in the page: every piece of text that leaves its card or lies on another.
function misplacedText() {
  const boxes = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const range = document.createRange();
    range.selectNodeContents(node);
    const frame = (node.parentElement.closest(".card") ?? document.body).getBoundingClientRect();
    for (const box of node.data.trim() ? range.getClientRects() : []) boxes.push({ node, box, frame });
  }
  const faults = [];
  boxes.forEach(({ node, box, frame }, i) => {
    if (box.left < frame.left - 1 || box.right > frame.right + 1) faults.push(`${node.data} sticks out`);
    for (const other of boxes.slice(0, i)) {
      const across = Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left);
      const down = Math.min(box.bottom, other.box.bottom) - Math.max(box.top, other.box.top);
      if (other.node !== node && across > 1 && down > box.height / 2) faults.push(`${node.data} lies on ${other.node.data}`);
    }
  });
  return faults;
}

// Runs in the page: a missing font draws every character as the same box.
function drawsChinese() {
  const picture = (character) => {
    const canvas = document.createElement("canvas");
    const context = canvas.getContext("2d");
    context.font = `32px ${getComputedStyle(document.body).fontFamily}`;
    context.fillText(character, 0, 40);
    return canvas.toDataURL();
  };
  return picture("星") !== picture("剑");
}

// Checks that a plot's curve runs to its right edge, and up to a share of its height.
async function assertReaches(figure, curveClass, share) {
  const [frame, curve] = await figure.locator("svg").evaluate((svg, selector) =>
    [svg, svg.querySelector(selector)].map((e) => e.getBoundingClientRect().toJSON()), curveClass);
  assert.ok(frame.width > 150 && frame.height > 100, "the plot is too small to read");
  assert.ok(Math.abs(curve.top - (frame.bottom - share * frame.height)) < 3, "the curve has the wrong height");
  assert.ok(Math.abs(curve.right - frame.right) < 3, "the curve stops short");
}

// Checks that each figure of the rates stands under its own heading.
async function assertColumnsLineUp(page) {
  const edges = await page.locator("#odds tr").evaluateAll((rows) => rows.map((row) =>
    [...row.children].slice(1).filter((cell) => cell.offsetWidth).map((cell) => Math.round(cell.getBoundingClientRect().right))));
  for (const row of edges.filter((cells) => cells.length)) assert.deepEqual(row, edges[0]);
}

async function assertNamesAreText(page) {
  assert.equal(await page.locator("#injected, script, img").count(), 0, "a name became markup");
  const names = await page.locator("#odds tbody th").allInnerTexts();
  for (const name of [
    "<img id=injected src=pixel.png>",
    `"><script>document.title='injected'</script>`,
    "gnp\\u202e.exe\\u009b",
  ]) assert.ok(names.includes(name), `${name} is not shown as text`);
}

const checks = {
  async banner(page) {
    assert.ok(await page.evaluate(drawsChinese), "no Chinese font is installed");
    const star = page.locator("#odds tr", { hasText: "星辉剑士" }).locator("td");
    assert.deepEqual(await star.allInnerTexts(), ["0.6%", "1.6052%", "1 in 62.3"]);

    // A hard pity takes the chance from the floor of its plot to the ceiling.
    assert.equal(await page.locator("#pity figure").count(), 2);
    await assertReaches(page.locator("#pity figure", { hasText: "星辉剑士" }), ".second", 1);

    // Three chances and one mean count, each on its interval and within the band.
    const marks = await page.locator("#simulation .strip svg").evaluateAll((all) => all.map((svg) =>
      ["circle", ".whisker", ".band"].map((part) => svg.querySelector(part).getBoundingClientRect().toJSON())));
    assert.equal(marks.length, 4);
    for (const [dot, ...ranges] of marks) {
      const centre = (dot.left + dot.right) / 2;
      assert.ok(dot.width > 4, "the dot is not drawn");
      for (const range of ranges) assert.ok(range.left - 1 <= centre && centre <= range.right + 1, "a dot is out of place");
    }
  },

  async hostile(page) {
    assert.equal(await page.title(), "Drop rates: </title><h1 id=injected>\\u202e");
    await assertNamesAreText(page);
  },
  hostile_players: assertNamesAreText,
};

for (const [lang, words] of Object.entries({
  en: { featured: "Any 160 pulls in a row give at least one Ember Witch.", bow: "Storm Bow" },
  zh: { featured: "每连续 160 次祈愿内必定获得余烬魔女。", bow: "风暴之弓" },
})) {
  checks[`players_${lang}`] = async (page) => {
    const sentences = await page.locator("#guarantees li").allInnerTexts();
    assert.equal(sentences.length, 5);
    assert.ok(sentences[2].startsWith(words.featured), sentences[2]);
    assert.equal(await page.locator("#odds .tier").count(), 3);
  };
  checks[`plain_${lang}`] = async (page) => assert.equal(await page.locator("#odds tbody td").count(), 6, "the count repeats the rate");
  checks[`ten_${lang}`] = async (page) => assert.equal(await page.locator("#odds thead th").count(), 5);
  checks[`box_${lang}`] = async (page) => assert.deepEqual(await page.locator("#boxes td").allInnerTexts(), ["1", "3", "6", "10"]);
  checks[`goal_${lang}`] = (page) => assertReaches(page.locator("#goal figure"), ".main", 1);
  // The bow rises to 12.5%, on a scale of 20%.
  checks[`range_${lang}`] = (page) => assertReaches(page.locator("#sweep figure", { hasText: words.bow }), ".main", 12.5 / 20);
}

async function main() {
  const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
  try {
    for (const [name, check] of Object.entries(checks)) {
      for (const screen of screens) {
        const url = pathToFileURL(path.join(folder, `${name}.html`)).href;
        const page = await browser.newPage({
          viewport: { width: screen.width, height: 800 }, colorScheme: screen.colorScheme, offline: true,
        });
        const requests = [], complaints = [];
        page.on("request", (request) => requests.push(request.url()));
        page.on("console", (message) => complaints.push(message.text())); // a blocked request is reported here
        await page.goto(url);
        await page.screenshot({ path: path.join(folder, `${name}-${screen.name}.png`), fullPage: true, caret: "initial" });

        console.log(`${name}, ${screen.name}`);
        assert.deepEqual(requests, [url], "the page is not self-contained");
        assert.deepEqual(complaints, []);
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth) <= screen.width, "the page scrolls sideways");
        assert.deepEqual(await page.evaluate(misplacedText), []);
        for (const name of await page.locator("#odds tbody th").all()) {
          assert.ok((await name.boundingBox()).width >= 120, "the names are squeezed");
        }
        await assertColumnsLineUp(page);
        await check(page);
        await page.close();
      }
    }
  } finally {
    await browser.close();
  }
  console.log("ok");
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
