// What a person does on the page, each as one request to the sandbox's controls.

import { keepCurrent, scrollToEnd } from "./live.js";

const TOAST_MS = 5000;
const ANSWER_WAIT_S = 15;

const composer = document.getElementById("composer");
const replying = document.getElementById("replying");
const newcomer = document.getElementById("newcomer");
const faults = document.getElementById("faults");
const toast = document.getElementById("toast");
const { text, photo } = composer.elements;

let toastTimer;

function tell(words) {
  toast.textContent = words;
  toast.hidden = !words;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.hidden = true), TOAST_MS);
}

// The answer or, once the refusal has been shown, null.
async function ask(path, request) {
  try {
    const response = await fetch(`/sandbox/${path}`, { method: "POST", ...request });
    const answer = await response.json();
    if (response.ok) return answer;
    tell(answer.description);
  } catch {
    tell(document.getElementById("offline").textContent);
  }
  return null;
}

function act(path, fields, seat = currentSeat()) {
  const body = new FormData();
  for (const [name, value] of Object.entries({ ...seat, ...fields })) {
    if (value) body.append(name, value);
  }
  return ask(path, { body });
}

// Whoever acts in a chat stays in it, though the page had been following the latest.
function currentSeat() {
  const { chat, topic, user } = document.getElementById("seat").dataset;
  const url = new URL(location.href);
  url.searchParams.set("chat", chat);
  url.searchParams.set("topic", topic || 0);
  history.replaceState(null, "", url);
  return { chat_id: chat, topic_id: topic, user_id: user };
}

async function send(file) {
  const typed = text.value.trim();
  if (!typed && !file) return;
  text.value = "";
  const isInvite = !file && typed.startsWith(`${document.body.dataset.botLink}?`);
  const sent = isInvite
    ? await act("follow", { link: typed })
    : await act("say", { text: typed, photo: file, reply_to: replying.dataset.message });
  if (sent) replyTo(null);
  else text.value ||= typed;
  scrollToEnd();
}

function replyTo(message) {
  replying.hidden = !message;
  replying.dataset.message = message?.dataset.message ?? "";
  replying.querySelector("span").textContent = message?.querySelector(".message-text").textContent;
  if (message) text.focus();
}

async function press(button) {
  const message_id = button.closest("article").dataset.message;
  tell("");
  scrollToEnd();
  const answer = await act("press", { message_id, data: button.dataset.press, wait: ANSWER_WAIT_S });
  if (answer) tell(answer.answered ? answer.text : document.body.dataset.noAnswer);
}

async function join() {
  const { name, link } = Object.fromEntries(new FormData(newcomer));
  const id = 1e9 + Math.floor(Math.random() * 1e9);
  const language = document.documentElement.lang;
  if (link.trim() && !(await act("follow", { link }, { user_id: id }))) return;
  if (await ask("people", { body: JSON.stringify({ id, name, language }) })) {
    location.search = new URLSearchParams({ lang: language, chat: id });
  }
}

function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const data = button?.dataset ?? {};
  if (data.press) press(button);
  if (data.follow) act("follow", { link: data.follow });
  if (data.say) act("say", { text: data.say }).then(scrollToEnd);
  if ("reply" in data) replyTo(button.closest("article"));
  if (!target.closest("#menu > summary")) document.getElementById("menu").open = false;
});

text.addEventListener("focus", currentSeat);
text.addEventListener("keydown", (event) => {
  // While Hangul is being composed, Enter only finishes the syllable.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  send();
});
photo.addEventListener("change", async () => {
  await send(photo.files[0]);
  photo.value = "";
});
replying.querySelector("button").addEventListener("click", () => replyTo(null));
faults.addEventListener("reset", () => ask("faults", { method: "DELETE" }));

onSubmit(composer, send);
onSubmit(newcomer, join);
onSubmit(faults, () => ask("faults", { body: JSON.stringify({ fault: faults.elements.fault.value }) }));

keepCurrent();
