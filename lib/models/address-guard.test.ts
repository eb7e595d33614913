import { expect, it } from "vitest";
import { checkEndpoint, isPublicAddress } from "./address-guard";

// Nothing here opens a connection or asks a name server.
const resolvingTo =
  (...addresses: string[]) =>
  async () =>
    addresses.map((address) => ({ address, family: 4 }));
const member = (baseUrl: string) => ({ baseUrl, allowPrivate: false });

it.each([
  ...["127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "224.0.0.1"],
  ...["::", "::1", "fe80::1", "fd00::1", "::ffff:10.0.0.1", "::a00:1", "64:ff9b::a00:1", "2002:a00:1::"],
])("takes %s for private", (address) => expect(isPublicAddress(address)).toBe(false));

it("accepts a name only if all its addresses are public", async () => {
  const endpoint = member("https://models.test/v1");
  expect(await checkEndpoint(endpoint, resolvingTo("93.184.0.1", "2606:2800::1"))).toEqual({});
  expect(await checkEndpoint(endpoint, resolvingTo("93.184.0.1", "10.0.0.1"))).toEqual({
    "model.baseUrl": expect.stringContaining("FAULTLINE_ALLOWED_MODEL_HOSTS"),
  });
});

it("lets an admin use a private address", async () => {
  expect(await checkEndpoint({ baseUrl: "http://127.0.0.1:8000/v1", allowPrivate: true }, resolvingTo())).toEqual({});
});

it("names a host that does not exist", async () => {
  const errors = await checkEndpoint(member("https://typo.test/v1"), () => Promise.reject(new Error("ENOTFOUND")));
  expect(errors["model.baseUrl"]).toContain("typo.test was not found");
});

it.each(["https://me:secret@models.test/v1", "https://models.test/v1?key=secret", "https://models.test/admin#"])(
  "refuses %s without repeating it",
  async (baseUrl) => {
    const errors = await checkEndpoint({ baseUrl, allowPrivate: true }, resolvingTo());
    expect(errors["model.baseUrl"]).toContain("cannot hold a login");
    expect(errors["model.baseUrl"]).not.toContain("secret");
  },
);
