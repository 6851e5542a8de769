"use strict";
// Requests to the server, of which only the latest of a kind may change the page.

const SLOW_MS = 5000;
const STOPPED = "jorl is not answering. If it has stopped, start “jorl serve” again.";

/** `renew()` aborts what began before it, and gives a signal for what begins now. */
function latestOnly() {
  let controller = new AbortController();
  return () => {
    controller.abort();
    return (controller = new AbortController()).signal;
  };
}

/** Rejects with a sentence for the user, and with the fields of a refusal. */
async function send(path, signal, body) {
  const reply = await fetch(path, { method: body ? "POST" : "GET", body, signal }).catch(() => null);
  if (!reply) throw new Error(STOPPED);
  if (reply.ok) return reply;
  const refusal = await reply.json().catch(() => ({}));
  const message = refusal.advice ?? refusal.error ?? "jorl failed; its terminal may say why.";
  throw Object.assign(new Error(asSentence(message)), refusal, { status: reply.status });
}

async function ask(path, signal, fields) {
  const reply = await send(path, signal, fields && JSON.stringify(fields));
  const answer = await reply.json().catch(() => null);
  signal.throwIfAborted();
  if (!answer) throw new Error(STOPPED);
  return answer;
}

/** The API names its fields, where the page has labels. */
function asSentence(message) {
  const labelled = message
    .replace(/^within\b/, "“Link only within”")
    .replace(/^near\b/, "“Where it is from”")
    .replace(/^the /, "The ");
  return /[.?]$/.test(labelled) ? labelled : `${labelled}.`;
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
