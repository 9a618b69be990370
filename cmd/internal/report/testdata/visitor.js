// Uses the page of browser_test.go as a person would, and leaves its findings on the body.
const faults = [];
addEventListener("error", (event) => faults.push(event.message));
addEventListener("securitypolicyviolation", (event) => faults.push(`the page asks for ${event.blockedURI}`));

async function visit() {
  const $ = (query) => document.querySelector(query), count = (query) => document.querySelectorAll(query).length;
  const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const expect = (what, got, want) => got === want || faults.push(`${what}: ${got}, want ${want}`);
  const step = () => $("#step").textContent;
  const place = () => ["cx", "cy"].map((name) => Math.round($(".agent").getAttribute(name))).join();
  const choose = (index) => {
    $("#case").selectedIndex = index;
    $("#case").dispatchEvent(new Event("change"));
  };

  expect("opening", step(), "Step 12 of 12");
  expect("numbers", [...document.querySelectorAll(".number")].map((n) => n.textContent).join(), "0,1");
  expect("place, once round the torus", place(), "150,570");
  expect("pieces of its trail", $(".trail").getAttribute("d").split("M").length - 1, 2);
  $("#forward").click();
  expect("beyond the end", step(), "Step 12 of 12");
  $("#back").click();
  expect("back", place(), "90,570");
  $("#player").dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
  expect("left arrow", place(), "30,570");
  $("#forward").click();
  expect("forward", step(), "Step 11 of 12");
  expect("boxes", count("#board .box"), 1);
  $("#trails").click();
  expect("trails when off", count(".trail"), 0);

  const awkward = $("h1").textContent;
  expect("title", awkward, '<\/script><\/svg><b class="leak">&amp;"é');
  expect("message", $("#messages").textContent, `0 → 1: 11 ${awkward}`);
  expect("caption", $("#caption").textContent, awkward);
  expect("names that became markup", count("b, .leak"), 0);

  choose(1);
  $("#play").click();
  expect("playing from the start", step(), "Step 0 of 3");
  await wait(500);
  $("#play").click();
  await wait(2000);
  expect("paused", step(), "Step 1 of 3");
  $("#play").click();
  await wait(2000);
  expect("played out", step() + $("#play").textContent, "Step 3 of 3Play");

  choose(2);
  expect("place without a board", place(), "300,300");
  choose(3);
  expect("agents in an empty scene", count(".agent"), 0);

  choose(0);
  document.documentElement.style.width = "320px";
  expect("width in a narrow window", document.body.scrollWidth, 320);
  expect("graphs", count("figure > svg"), 1);
  expect("files loaded", performance.getEntriesByType("resource").length, 0);
}

addEventListener("load", async () => {
  await visit().catch((error) => faults.push(error));
  document.body.dataset.verdict = faults.join("; ") || "passed";
});
