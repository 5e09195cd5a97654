import assert from "node:assert/strict";
import { fillIn, newPage } from "./browser.mjs";
import { OPERATOR, startFresh } from "./fresh.mjs";

/** A page that is logged in as the first operator, and a client in the same workspace. */
export async function startLoggedIn(t, { settings, ...pageOptions } = {}) {
  const page = await newPage(t, pageOptions);
  const fresh = await startFresh(t, settings);
  const reply = await page.request.post(`${fresh.server.origin}/v1/auth/setup`, {
    data: { ...OPERATOR, token: fresh.token },
  });
  assert.equal(reply.status(), 201, await reply.text());
  return { ...fresh, page, api: fresh.server.api(await fresh.install.key()) };
}

export async function logIn(page, { email, password }) {
  await fillIn(page, { Email: email, Password: password });
  await page.keyboard.press("Enter");
}
