import { render } from "preact";
import { App } from "./shell/app";
import { locale } from "./text";

document.documentElement.lang = locale;
render(<App />, document.body);
