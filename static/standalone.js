// Starts the viewer from an exported file, which holds all its parts as data: URLs.
const part = (name) => document.querySelector(`meta[name="hotglass-${name}"]`).content;
try {
  const { default: start } = await import(part("script"));
  await Promise.allSettled([document.fonts.load("1em Inter"), document.fonts.load("1em 'JetBrains Mono'")]);
  const module = (await fetch(part("module"))).body.pipeThrough(new DecompressionStream("gzip"));
  await start({ module_or_path: await new Response(module).arrayBuffer() });
} catch (error) {
  document.getElementById("boot").textContent = `Hotglass could not start: ${error.message}`;
}
