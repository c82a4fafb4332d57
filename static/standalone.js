// Starts the viewer from an exported file, which holds all its parts as data: URLs.
const meta = (name) => document.querySelector(`meta[name="hotglass-${name}"]`);
const unpacked = async (url) => new Response((await fetch(url)).body.pipeThrough(new DecompressionStream("gzip")));
try {
  const parts = [];
  for (let part; (part = document.querySelector(".trace-part")); part.remove()) {
    parts.push(await (await unpacked(part.textContent)).blob());
  }
  meta("trace").content = URL.createObjectURL(new Blob(parts));
  const { default: start } = await import(meta("script").content);
  await Promise.allSettled([document.fonts.load("1em Inter"), document.fonts.load("1em 'JetBrains Mono'")]);
  await start({ module_or_path: await (await unpacked(meta("module").content)).arrayBuffer() });
} catch (error) {
  document.getElementById("boot").textContent = `Hotglass could not start: ${error.message}`;
}
