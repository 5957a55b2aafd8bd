from django.apps import AppConfig


class ChatConfig(AppConfig):
    name = "chat"

    def ready(self) -> None:
        # Models can be imported only once the apps are loaded.
        import chat.tools  # noqa: F401
        from agents import briefing
        from agents.engine.signals import answer_changed, run_changed
        from chat import conversations, push
        from properties.changes import changed

        run_changed.connect(push.on_run_changed)
        changed.connect(push.on_changed)
        answer_changed.connect(conversations.keep_answer)
        briefing.more_facts.append(conversations.standing_preferences)
