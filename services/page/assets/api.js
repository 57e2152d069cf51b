// The server's routes. `signal` ends a request when its view is left.

async function request(path, signal, body) {
  const sent = body && { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, { signal, ...sent }).catch((error) => {
    throw signal?.aborted ? error : new TypeError('Turnwire does not answer. Is it still running?');
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export const call = async (path, signal, body) => (await request(path, signal, body)).json();

export async function* lines(path, signal, body) {
  const reader = (await request(path, signal, body)).body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = '', read; !(read = await reader.read()).done; ) {
    const whole = (rest + read.value).split('\n');
    rest = whole.pop();
    yield* whole.map((line) => JSON.parse(line));
  }
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Shows `path` now and whenever it changes. A failure after the first goes to `warn`, and is retried. */
export async function keepFresh(path, signal, show, warn) {
  let shown;
  const refresh = async () => {
    const text = await (await request(path, signal)).text();
    if (text !== shown) show(JSON.parse((shown = text)));
  };
  await refresh();
  (async () => {
    while ((await pause(1000), !signal.aborted)) {
      if (!document.hidden) await refresh().then(() => warn(null), warn);
    }
  })();
}

let described;

/** What the server says of each game: its board, its seats and its opponents. */
export const rooms = async () => (described ??= await call('rooms'));
