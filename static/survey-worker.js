// Folds and indexes a long trace away from the page, with the page's own WebAssembly module.
//
// The first message has the address of that module's script, the module, and how many events the page has already.
// The file's pieces follow, and then null. An answer is [portion, report, bytes read, ending], of which any may be absent.
// Portions go as they fill, so that they never pile up here. A report is larger, and goes only now and then.

const SLICE_BYTES = 16 << 10;
const BYTES_PER_PORTION = 1 << 20;
const LEAST_INTERVAL_MILLIS = 500;

let surveyor, known, timer, unsent = 0, due = 0, work = Promise.resolve();

/** @param {boolean} reports @param {string} [ending] Empty if the trace is whole, and otherwise the reason why not. */
function send(reports, ending) {
  const parts = surveyor?.events() >= known ? [surveyor.portion(), ...(reports ? [surveyor.report()] : [])] : [];
  postMessage([parts[0], parts[1], 0, ending], parts.map((part) => part.buffer));
  unsent = 0;
}

/** @param {string} [ending] */
function report(ending) {
  clearTimeout(timer);
  const began = performance.now();
  send(true, ending);
  // The page takes about as long to read a report, and should spend little of its time on that.
  due = performance.now() + Math.max(LEAST_INTERVAL_MILLIS, 30 * (performance.now() - began));
  if (ending !== undefined) close();
}

/** @param {[string, WebAssembly.Module, number] | Uint8Array | null} message */
async function take(message) {
  if (message === null) return report(surveyor.finish() ?? "");
  if (Array.isArray(message)) {
    const { default: start, Surveyor } = await import(message[0]);
    await start({ module_or_path: message[1] });
    [surveyor, known] = [new Surveyor(), message[2]];
    return;
  }
  for (let start = 0; start < message.length; start += SLICE_BYTES) {
    const slice = message.subarray(start, start + SLICE_BYTES);
    const complaint = surveyor.feed(slice);
    if (complaint) return report(complaint);
    unsent += slice.length;
    if (performance.now() > due) report();
    else if (unsent > BYTES_PER_PORTION) send(false);
  }
  postMessage([undefined, undefined, message.length]);
  // This frees it at once. The collector would let many pieces gather first.
  message.buffer.transfer?.(0);
  // A run that is followed may send nothing more for a while.
  clearTimeout(timer);
  timer = setTimeout(report, due - performance.now());
}

onmessage = ({ data }) => {
  const fail = (error) => postMessage([undefined, undefined, 0, `its reader failed (${error.message})`]);
  work = work.then(() => take(data)).catch(fail);
};
