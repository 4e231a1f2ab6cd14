import "./style/base.css";
import "./style/shell.css";
import "./style/pages.css";
import { render } from "preact";
import { App } from "./App";

render(<App />, document.body);
