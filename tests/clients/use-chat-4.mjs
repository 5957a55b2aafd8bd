// Sends one message with the function that version 4's `useChat` calls, and prints what it ends up holding.
// Usage: node use-chat-4.mjs '{"api": ..., "token": ..., "id": ..., "text": "Hello"}'
import { callChatApi } from "@ai-sdk/ui-utils";
import { generateId } from "ai4";

const { api, token, id, text } = JSON.parse(process.argv[2]);
const outcome = { message: null, error: null };
try {
  await callChatApi({
    api,
    body: { id, messages: [{ role: "user", content: text }] },
    headers: { Authorization: `Bearer ${token}` },
    streamProtocol: "data",
    generateId,
    restoreMessagesOnFailure: () => {},
    onUpdate: ({ message }) => (outcome.message = message),
    onFinish: (message, ending) => Object.assign(outcome, { message }, ending),
  });
} catch (error) {
  outcome.error = error.message;
}
console.log(JSON.stringify(outcome));
