// Drives the AI SDK's chat class, which `useChat` wraps, and prints what it ends up holding.
// Usage: node use-chat.mjs '{"sdk": "ai", "api": ..., "token": ..., "id": ..., "actions": [{"send": "Hello"}]}'
const { sdk, api, token, id, body, actions } = JSON.parse(process.argv[2]);
const { AbstractChat, DefaultChatTransport, lastAssistantMessageIsCompleteWithApprovalResponses, validateUIMessages } =
  await import(sdk);

const until = async (ready) => {
  while (!ready()) await new Promise((resolve) => setTimeout(resolve, 10));
};

class State {
  status = "ready";
  error = undefined;
  messages = [];
  pushMessage = (message) => (this.messages = [...this.messages, structuredClone(message)]);
  popMessage = () => (this.messages = this.messages.slice(0, -1));
  replaceMessage = (index, message) => (this.messages = Object.assign([...this.messages], { [index]: structuredClone(message) }));
  snapshot = (value) => structuredClone(value);
}

class Chat extends AbstractChat {}

const endings = [];
const chat = new Chat({
  id,
  state: new State(),
  transport: new DefaultChatTransport({ api, body, headers: { Authorization: `Bearer ${token}` } }),
  sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
  onFinish: ({ finishReason }) => endings.push(finishReason ?? null),
});

for (const action of actions) {
  if (action.leaveAt) {
    const sending = chat.sendMessage({ text: action.send });
    await until(() => chat.error || chat.lastMessage?.parts.some((part) => part.text?.includes(action.leaveAt)));
    await chat.stop();
    await sending;
  } else if (action.send) {
    await chat.sendMessage({ text: action.send });
  } else if (action.answer) {
    const asked = chat.lastMessage.parts.filter((part) => part.state === "approval-requested");
    const before = endings.length;
    for (const [index, approved] of action.answer.entries()) {
      await chat.addToolApprovalResponse({ id: asked[index].approval.id, approved });
    }
    await until(() => endings.length > before);
  } else if (action.resume) {
    const resuming = chat.resumeStream();
    if (action.announce) {
      await until(() => chat.status === "streaming");
      console.log("resumed");
    }
    await resuming;
  } else if (action.regenerate) {
    await chat.regenerate();
  }
}

if (chat.messages.length && !chat.error) await validateUIMessages({ messages: chat.messages });
console.log(JSON.stringify({ messages: chat.messages, status: chat.status, error: chat.error?.message ?? null, endings }));
