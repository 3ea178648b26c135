// The two calls to DataPipe. Each resolves to its reply, or to an `error`; neither throws.

const PATIENCE_MS = 15000;
const PAUSES_MS = [2000, 5000]; // between the tries of an upload

async function post(call, fields) {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), PATIENCE_MS);
  try {
    const response = await fetch(`${study.online.api}/${call}/`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ experimentID: study.online.experiment, ...fields }),
      signal: giveUp.signal,
    });
    const reply = await response.json();
    // A proxy's or a hotspot's page may come with any status, so only this word is believed.
    if (response.ok && reply.message === "Success") return reply;
    return { error: String(reply.error ?? `HTTP_${response.status}`) };
  } catch {
    return { error: "NO_REPLY" };
  } finally {
    clearTimeout(timer);
  }
}

const requestCondition = () => post("condition");

/** Names are random, so a file that exists is our own, from a try whose reply was lost. */
async function uploadOnce(filename, data) {
  const reply = await post("data", { filename, data });
  return reply.error === "OSF_FILE_EXISTS" ? {} : reply;
}

async function upload(filename, data) {
  for (const pause of PAUSES_MS) {
    const reply = await uploadOnce(filename, data);
    if (!reply.error) return reply;
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
  return uploadOnce(filename, data);
}
