import { binary, binaryJson, download, expect, linkTo, panel, press, test } from "./page";

test("the cards are the binary's", async ({ page }) => {
  await page.goto("#bingo");
  const cards = panel(page, "Make the cards");
  await cards.getByLabel("Game").selectOption("strips");
  await cards.getByRole("spinbutton", { name: "Strips" }).fill("3");
  await cards.getByLabel("Seed").fill("18446744073709551615");
  await cards.getByLabel("Title").fill("<script>&");
  await expect(cards.frameLocator("iframe").locator("h2").first()).toHaveText("<script>&");
  const flags = ["generate", "--strips", "--distinct", "--count", "3", "--seed", "18446744073709551615"];
  expect(await download(cards, "Download a list")).toBe(binary(flags));
  expect(await download(cards, "Download the pages")).toBe(
    binary([...flags, "--title", "<script>&", "--format", "html"]),
  );
  await press(cards, "Print");
  await expect(page.frameLocator("#printed").locator("section")).toHaveCount(3);
  await cards.getByLabel("Seed").fill("lucky");
  await expect(cards.getByRole("alert")).toContainText("A seed is a whole number");
});

test("a night is called by keyboard, can be undone, and survives a reload", async ({ page }) => {
  await page.goto("#bingo");
  const [caller, claim] = [panel(page, "Call the balls"), panel(page, "Check a claim")];
  await expect(claim).toContainText("Bingo! Card 33 won on call 10, with column 1.");
  await press(caller, "Undo");
  await expect(claim).toContainText("Card 33 has not won.");
  await press(caller, "New game");
  await expect(caller).toContainText("No calls yet");
  await press(caller, "Undo");
  await caller.getByLabel("Or type a ball").fill("11");
  await page.keyboard.press("Enter");
  await expect(caller.getByRole("alert")).toContainText("11 has been called already");
  await page.keyboard.press("Shift+Tab");
  for (const key of ["ArrowDown", "ArrowUp", ...Array<string>(4).fill("ArrowRight"), "Space"])
    await page.keyboard.press(key);
  await press(caller, "13");

  await page.reload();
  const calls = "29,52,1,49,3,68,7,40,11,5,13";
  const cards = binary(["generate", "--game", "75", "--count", "40", "--seed", "1"]);
  expect(binaryJson(["check", "--calls", calls], cards).winners).toEqual({ call: 11, boards: [33, 36] });
  await expect(claim).toContainText("2 tied on call 11: Card 33; Card 36");
  await expect(caller).toContainText("Before it: 5, 11");
  await expect(claim.locator(".winning span")).toHaveText(["13", "1", "3", "7", "11"]);
  await claim.getByLabel("Card number").fill("41");
  await expect(claim).toContainText('There is no card "41"');
});

test("two tabs keep one night", async ({ page, context }) => {
  const other = await context.newPage();
  for (const tab of [page, other]) {
    await tab.goto("#bingo");
    await expect(panel(tab, "Call the balls")).toContainText("Call 10");
  }
  await press(panel(page, "Call the balls"), "75");
  await expect(panel(other, "Call the balls")).toContainText("Call 11");
  await other.getByLabel("Card number").fill("7");
  await expect(page.getByLabel("Card number")).toHaveValue("7");
  await page.reload();
  await expect(panel(page, "Call the balls")).toContainText("Call 11");
});

test("cards that are being made again are neither printed nor trusted", async ({ page }) => {
  await page.addInitScript(`{
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (sent) { if (JSON.parse(sent[1]).with.seed !== "2") postMessage.call(this, sent); };
  }`);
  await page.goto("#bingo");
  const [print, verdict] = [
    page.getByRole("button", { name: "Print" }),
    panel(page, "Check a claim").getByRole("status"),
  ];
  await expect(print).toBeEnabled();
  await expect(verdict).toContainText("Bingo!");
  await page.getByLabel("Seed").fill("2");
  await expect(print).toBeDisabled();
  await expect(verdict).toHaveCSS("opacity", "0.25");
});

test("claims are checked against a file of cards, and a bad one is refused", async ({ page }) => {
  await page.goto("#bingo");
  const claim = panel(page, "Check a claim");
  const open = (text: string) =>
    page.getByLabel("Open cards").setInputFiles({ name: "cards.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
  await open("<b>Card 33\n1,3,7\n12,14,15\n21,22,23\n");
  await expect(claim).toContainText("Bingo! <b>Card 33 won on call 7, with row 1.");
  const withCalls = "Card 33\n1,3,7\n12,14,15\n21,22,23\n\nCalls: 22, 3, 9, 14\n";
  await open(withCalls);
  await expect(claim).toContainText("differ from those given and are not used");
  await expect(claim).toContainText("Bingo! Card 33 won on call 7, with row 1.");
  await press(page, "New game");
  await page.getByLabel("Card number").fill("33");
  await expect(claim).toContainText("Bingo! Card 33 won on call 4, with column 2.");
  await expect(claim).toContainText("The calls are those in the file");
  await open(binary(["generate", "--count", "40", "--seed", "1"]));
  await press(panel(page, "Call the balls"), "90");
  await panel(page, "Make the cards").getByLabel("Game").selectOption("30");
  await expect(claim).toContainText("cannot be called in a game of 30 balls");
  await open("1,3,7\n12,1y,15\n21,22,23\n");
  await expect(claim.getByRole("alert")).toContainText("Line 2: 1y");
});

test("a hall has the binary's odds, for a named pattern and a drawn one", async ({ page, hasGpu }) => {
  await page.goto(linkTo("bingo", { pattern: "lines", cards: "100" }));
  const hall = panel(page, "Odds for a hall");
  const mean = (args: string[]) =>
    (binaryJson(["bingo-odds", ...args]).mean_calls as number).toPrecision(9).replace(/0+$/, "");
  await expect(hall).toContainText(mean(["--cards", "100"]));
  await expect(hall).toContainText("16.150799%");

  await hall.getByLabel("What wins").selectOption("drawn");
  for (const cell of ["Row 1, column 3", "Row 2, column 3"]) await press(hall, cell);
  await hall.getByLabel("Anywhere on the card").check();
  await hall.getByLabel("Cards in play").fill("1");
  await hall.getByLabel("Count on").selectOption(hasGpu ? "gpu" : "cpu");
  await press(hall, "Work out the odds");
  await expect(hall).toContainText("44.4584605");
  await expect(hall).toContainText(hasGpu ? "Counted with WebGPU" : "Counted on the processor");

  await page.goto(linkTo("bingo", { game: "90", pattern: "lines", cards: "100" }));
  await expect(hall).toContainText("66.5377048");
  await expect(hall).toContainText("estimates from 100,000 simulated games");
  await expect(hall).toContainText(
    `about ${(binaryJson(["bingo-odds", "--ticket", "--cards", "100"]).mean_calls as number).toFixed(2)}`,
  );
});
