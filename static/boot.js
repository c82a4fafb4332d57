try {
  const { default: start } = await import("./generated/hotglass.js");
  // Arrows are drawn from measurements of the text, so the fonts must be there first.
  await Promise.allSettled([document.fonts.load("1em Inter"), document.fonts.load("1em 'JetBrains Mono'")]);
  await start();
} catch (error) {
  document.getElementById("boot").textContent = `Hotglass could not start: ${error.message}`;
}
