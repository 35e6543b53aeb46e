export { exceptBuiltIn, searchByItself } from './stage.js';
