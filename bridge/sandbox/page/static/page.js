// Keeps the page current by fetching it again, so that the server is the only place that renders.

const POLL_MS = 700;
const NEAR_END_PX = 80;

const messages = document.getElementById("messages");
const heading = document.getElementById("heading");
const offline = document.getElementById("offline");
const faults = document.getElementById("faults");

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
  const distanceToEnd = messages.scrollHeight - messages.scrollTop - messages.clientHeight;
  const chatBefore = heading.textContent;
  for (const region of document.querySelectorAll("[data-live]")) {
    update(region, fresh.getElementById(region.id));
  }
  document.body.dataset.version = fresh.body.dataset.version;
  // Someone who scrolled up to read is left where they are.
  if (distanceToEnd < NEAR_END_PX || heading.textContent !== chatBefore) scrollToEnd();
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

function scrollToEnd() {
  messages.scrollTop = messages.scrollHeight;
}

async function changeFaults(request) {
  try {
    await fetch("/sandbox/faults", request);
  } catch {
    offline.hidden = false;
  }
}

faults.addEventListener("submit", (event) => {
  event.preventDefault();
  changeFaults({ method: "POST", body: JSON.stringify({ fault: faults.elements.fault.value }) });
});
faults.addEventListener("reset", () => changeFaults({ method: "DELETE" }));

scrollToEnd();
document.querySelector(".chat[aria-current=true]")?.scrollIntoView({ block: "nearest" });
poll();
