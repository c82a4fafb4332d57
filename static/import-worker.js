// Reads files away from the page, a piece at a time. It answers with percentages, and then bytes or a complaint.
import start, { Importer, contents, rewrite, withoutEnvironment } from "./generated/importer.js";

/** @param {File[]} files @returns {Promise<Uint8Array>} */
async function importAll(files) {
  const importer = new Importer();
  const total = files.reduce((sum, file) => sum + file.size, 0);
  let [done, reported] = [0, 0];
  for (const file of files) {
    importer.begin(file.name);
    const reader = file.stream().getReader();
    for (let piece; (piece = (await reader.read()).value); ) {
      importer.feed(piece);
      done += piece.length;
      const percent = Math.floor((100 * done) / total);
      if (percent > reported) postMessage((reported = percent));
    }
  }
  return importer.finish();
}

const functions = { importAll, contents, rewrite, withoutEnvironment };

/** @param {MessageEvent<[keyof functions, File[] | Uint8Array]>} request */
onmessage = async ({ data: [name, argument] }) => {
  try {
    await start();
    postMessage(await functions[name](argument));
  } catch (error) {
    postMessage(String(error.message));
  }
};
