// Ends the script that it begins, unless the page is at rest: its trace has arrived, and Yew has drawn all that it has
// been given. After 16 ms of work Yew leaves the rest to a timer of no delay, so on a busy machine WebDriver could read
// the page before a key or a click has shown.

if (window.openYields === undefined) {
    const original = setTimeout;
    // Browsers stretch a nested timer to 4 ms, and timers of equal length fire in order. So this one outlasts a yield.
    const outlast = () => {
        window.openYields++;
        original(() => window.openYields--, 4);
    };
    window.setTimeout = (handler, delay, ...rest) => {
        const id = original(handler, delay, ...rest);
        if (delay === 0) outlast();
        return id;
    };
    window.openYields = 0;
    // Yew may have yielded before this watched.
    outlast();
}
if (window.openYields > 0 || (awaitsTrace && document.querySelector('[aria-busy=true]'))) return null;
