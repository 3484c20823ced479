// Keeps the page current by fetching it again, so that the server is the only place that renders.

const POLL_MS = 350;
const NEAR_END_PX = 80;

const messages = document.getElementById("messages");
const heading = document.getElementById("heading");
const offline = document.getElementById("offline");

// Someone who scrolled up to read is left where they are.
let followsTheEnd = true;

export function keepCurrent() {
  messages.addEventListener("scroll", () => {
    followsTheEnd = messages.scrollHeight - messages.scrollTop - messages.clientHeight < NEAR_END_PX;
  });
  // A photo has no height until it has loaded.
  messages.addEventListener("load", () => followsTheEnd && scrollToEnd(), { capture: true });
  markUnread(document);
  scrollToEnd();
  document.querySelector(".chat[aria-current=true]")?.scrollIntoView({ block: "nearest", inline: "center" });
  poll();
}

export function scrollToEnd() {
  followsTheEnd = true;
  messages.scrollTop = messages.scrollHeight;
}

async function poll() {
  try {
    await refresh();
    offline.hidden = true;
  } catch {
    offline.hidden = false;
  }
  setTimeout(poll, POLL_MS);
}

async function refresh() {
  const url = new URL(location.href);
  url.searchParams.set("seen", document.body.dataset.version);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the sandbox answered ${response.status}`);
  if (response.status === 204) return;
  show(new DOMParser().parseFromString(await response.text(), "text/html"));
}

function show(fresh) {
  const chatBefore = heading.textContent;
  markUnread(fresh);
  for (const region of document.querySelectorAll("[data-live]")) {
    update(region, fresh.getElementById(region.id));
  }
  document.body.dataset.version = fresh.body.dataset.version;
  if (followsTheEnd || heading.textContent !== chatBefore) scrollToEnd();
}

// Unchanged children stay in place, which keeps focus and selected text.
function update(region, fresh) {
  const current = [...region.children];
  const wanted = [...fresh.children];
  wanted.forEach((child, index) => {
    if (index >= current.length) region.append(child);
    else if (!current[index].isEqualNode(child)) current[index].replaceWith(child);
  });
  current.slice(wanted.length).forEach((child) => child.remove());
}

function markUnread(page) {
  for (const row of page.querySelectorAll(".chat")) {
    const { chat, latest } = row.dataset;
    if (row.ariaCurrent === "true") sessionStorage.setItem(chat, latest);
    row.classList.toggle("unread", latest !== "0" && sessionStorage.getItem(chat) !== latest);
  }
}
