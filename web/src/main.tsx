// The shared styles come first, so that a feature's rules win over them.
import "./shared/base.css";
import "./shared/charts.css";
import "./shared/components.css";
import { render } from "preact";
import { App } from "./app/App";
import { Alone } from "./document/Alone";
import { holdFocus } from "./shared/focus";
import { ignoreRepeats } from "./shared/repeats";

ignoreRepeats();
holdFocus();
render("alone" in document.body.dataset ? <Alone /> : <App />, document.body);
