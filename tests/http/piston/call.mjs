// Calls npm's piston-client as its users do: node call.mjs SERVER, with the calls as JSON on stdin.
import { readFileSync } from "node:fs";
import piston from "piston-client";

const server = process.argv[2];
// Without a server, the client would call the public Piston.
if (new URL(server).hostname !== "127.0.0.1") throw new Error("the server must be on loopback");

const client = piston({ server });
const results = [];
for (const [method, ...args] of JSON.parse(readFileSync(0, "utf8"))) {
  results.push(await client[method](...args));
}
console.log(JSON.stringify(results));
