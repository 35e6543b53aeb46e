import { render } from 'preact';
import { App } from './app.js';
import './styles/app.css';

document.body.replaceChildren();
render(<App />, document.body);
