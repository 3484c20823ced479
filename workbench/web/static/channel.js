// The way to the server: hidden marimo text controls. With marimo.css, this is all that leans on
// marimo's markup.

const setValue = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set;
let sent = 0;

/** Returns false if the page is not ready to send. */
export function send(channel, command) {
  const control = document.querySelector(`[data-channel=${channel}] marimo-text`);
  const input = control?.shadowRoot?.querySelector("input");
  if (!input) return false;
  // The count makes a repeated command a changed value, which is all that marimo passes on.
  setValue.call(input, JSON.stringify({ ...command, count: `${Date.now()}.${++sent}` }));
  input.dispatchEvent(new Event("input", { bubbles: true }));
  return true;
}

// After a logout the socket stays open, but every request is answered 401.
const plainFetch = window.fetch;
window.fetch = async (...request) => {
  const response = await plainFetch(...request);
  if (response.status === 401) {
    location.replace(`/login?next=${encodeURIComponent(location.pathname + location.search)}`);
  }
  return response;
};
