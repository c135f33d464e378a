// The toolkit that every screen is built from.
export { api, unlock } from "./kit/api.js";
export { askPin, askText, choose, confirm } from "./kit/ask.js";
export { button, fit, h, livePicture, toast } from "./kit/elements.js";
export { closeScreens, openScreen } from "./kit/screens.js";
