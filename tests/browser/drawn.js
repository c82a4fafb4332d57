// Ends once Yew has drawn all that it has been given. After 16 ms of work it leaves the rest to a timer of no delay,
// so on a busy machine WebDriver could read the page before a key or a click has shown.

// Browsers stretch a nested timer to 4 ms, and timers of equal length fire in order.
const earlierTimers = () => new Promise(resolve => setTimeout(resolve, 4));

if (window.hasYielded === undefined) {
    const original = setTimeout;
    window.setTimeout = (handler, delay, ...rest) => {
        window.hasYielded ||= delay === 0;
        return original(handler, delay, ...rest);
    };
    // It may have done so before this watched.
    window.hasYielded = true;
}
return (async () => {
    while (window.hasYielded) {
        window.hasYielded = false;
        await earlierTimers();
    }
})();
