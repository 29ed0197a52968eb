// Questions to the server. The page waits for one task at a time, and a new one drops the last.

const RETRY_MILLISECONDS = 500;
const SERVER_GONE = "The server is gone. The game is kept, and goes on when you start the server again.";

/** Aborting it hangs up, which ends the server's search. */
let task = new AbortController();
/** Whether the last task ended in an error, so that nothing more will happen by itself. */
let hasFailed = false;

const delay = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/**
 * Asks until the server answers, and gives the answer no sooner than `pace`. A question that `isAside`
 * is no part of the task in hand, and outlasts it.
 */
async function ask(question, { pace = 0, isAside = false } = {}) {
  const { signal } = isAside ? new AbortController() : task;
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(question) };
  const paced = delay(pace);
  for (;;) {
    const reply = await fetch("/ask", { ...request, signal })
      .then(async (response) => ({ ok: response.ok, text: await response.text() }))
      .catch(() => null);
    await paced;
    signal.throwIfAborted();
    if (reply) {
      if (byId("remark").textContent === SERVER_GONE) remark("");
      if (!reply.ok) throw new Error(reply.text);
      // The server may have been started again, with another engine or file.
      const { host, answer } = JSON.parse(reply.text);
      Object.assign(data, host);
      return answer;
    }
    remark(SERVER_GONE);
    await delay(RETRY_MILLISECONDS);
  }
}

/** Does this beside the task in hand, and shows what goes wrong. It gives whether something did. */
async function attempt(work) {
  try {
    await work();
  } catch (error) {
    if (error.name === "AbortError") return false;
    remark(capitalised(error.message));
    return true;
  }
  return false;
}

/** Drops whatever the page was waiting for, and does this instead. */
async function begin(work) {
  task.abort();
  [task, hasFailed] = [new AbortController(), false];
  remark("");
  if (await attempt(work)) hasFailed = true;
}
