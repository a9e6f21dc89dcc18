import { render } from "preact";
import { App } from "./App.tsx";

render(<App />, document.getElementById("app") as HTMLElement);

// Without a service worker the page only needs the network, so a failure is not worth a message.
addEventListener("load", () => {
  navigator.serviceWorker?.register("./service-worker.js").catch(() => undefined);
});
