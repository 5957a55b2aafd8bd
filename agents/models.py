"""A run is one turn of a conversation: a tree of steps, and the numbered events that changed it."""

import uuid

from django.conf import settings
from django.core.validators import MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.functional import cached_property

from strategies.clients.models import Client


class RunStatus(models.TextChoices):
    QUEUED = "queued"  # behind another run of the conversation
    RUNNING = "running"
    WAITING = "waiting"  # for a person
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Kind(models.TextChoices):
    AGENT = "agent"
    PLAN = "plan"
    MODEL = "model"
    TOOL = "tool"


class Status(models.TextChoices):
    PENDING = "pending"
    HELD = "held"  # for a person
    QUEUED = "queued"
    RUNNING = "running"
    OPEN = "open"  # a container at work
    DONE = "done"
    FAILED = "failed"
    SKIPPED = "skipped"  # by the user, by a denial, or because a step that it needs did not finish
    CANCELLED = "cancelled"


LIVE_RUNS = (RunStatus.RUNNING, RunStatus.WAITING)
ENDED_RUNS = (RunStatus.DONE, RunStatus.FAILED, RunStatus.CANCELLED)
ENDED_STEPS = (Status.DONE, Status.FAILED, Status.SKIPPED, Status.CANCELLED)
ERASED_ERROR = "It failed. The details were deleted with the conversation."
CONTAINERS = (Kind.AGENT, Kind.PLAN)
RECENT_PROMPTS = 250


class Run(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    conversation_id = models.UUIDField()
    number = models.PositiveIntegerField(help_text="Its place in the conversation, from 1.")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="runs")
    client = models.ForeignKey(Client, on_delete=models.CASCADE, related_name="runs")
    status = models.CharField(max_length=12, choices=RunStatus, default=RunStatus.QUEUED, db_index=True)
    prompt = models.TextField(help_text="What the user said.")
    agent = models.CharField(max_length=40, blank=True, help_text="Who speaks. A handoff changes it.")
    opening = models.JSONField(null=True, blank=True, help_text="Input for run_plan, where a button began the run.")
    approve_all = models.BooleanField(default=False)
    review_plans = models.BooleanField(default=False)
    paused = models.BooleanField(default=False)

    text = models.TextField(blank=True, help_text="The answer, without what sub-agents said.")
    error = models.TextField(blank=True)
    figures = models.JSONField(default=list, blank=True, help_text="Each figure in the answer, and its source.")
    unverified = models.JSONField(default=list, blank=True)
    transcript = models.JSONField(default=list, blank=True, help_text="The turn as later model calls see it.")
    digest = models.TextField(blank=True, help_text="Stands for the transcript once the turn is old.")

    last_event = models.PositiveIntegerField(default=0)
    process = models.CharField(max_length=40, blank=True, help_text="Embedded mode: the process whose queue has it.")
    process_lease = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["conversation_id", "number"], name="runs_in_order"),
            models.UniqueConstraint(
                fields=["conversation_id"], condition=models.Q(status__in=["running", "waiting"]), name="one_live_run"
            ),
        ]

    def __str__(self) -> str:
        return self.prompt[:60]

    @property
    def ended(self) -> bool:
        return self.status in ENDED_RUNS

    @cached_property
    def recent_prompts(self) -> set[str]:
        """What the user has said in the conversation, up to this turn."""
        return set(self.recent(RECENT_PROMPTS).values_list("prompt", flat=True))

    def recent(self, turns: int) -> models.QuerySet["Run"]:
        """This turn and so many before it. For their steps use `run__in`: on a join, SQLite may scan for each run."""
        return Run.objects.filter(
            conversation_id=self.conversation_id, number__range=(self.number - turns, self.number)
        )


class Step(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    run = models.ForeignKey(Run, on_delete=models.CASCADE, related_name="steps")
    parent = models.ForeignKey("self", null=True, blank=True, on_delete=models.CASCADE, related_name="children")
    position = models.PositiveIntegerField(help_text="Order of creation within the run.")
    kind = models.CharField(max_length=8, choices=Kind)
    name = models.CharField(max_length=80, help_text="The tool; or the agent, for an agent or model step.")
    title = models.CharField(max_length=200, blank=True)
    status = models.CharField(max_length=12, choices=Status, default=Status.PENDING)

    key = models.CharField(max_length=64, blank=True, help_text="The model's call id, or the step's id in a plan.")
    needs = models.JSONField(default=list, blank=True, help_text="Keys of the plan steps that must finish first.")
    reads = models.JSONField(default=list, blank=True, help_text="Names of the shared context entries it is given.")
    priority = models.IntegerField(default=0, help_text="Of the steps that are ready, the highest starts first.")

    input = models.JSONField(default=dict, blank=True)
    resolved = models.JSONField(null=True, blank=True, help_text="The input, with earlier steps' results filled in.")
    version = models.PositiveIntegerField(default=1, help_text="Of the input. An approval names one version.")
    question = models.TextField(blank=True, help_text="What the user is asked to approve.")
    approved = models.BooleanField(null=True, blank=True, help_text="The user's answer for this version.")

    text = models.TextField(blank=True, help_text="What a model has said so far.")
    output = models.JSONField(null=True, blank=True, help_text="The whole result, for the page.")
    compact = models.JSONField(null=True, blank=True, help_text="What the model is shown.")
    figures = models.JSONField(default=list, blank=True, help_text="The amounts and rates that it vouches for.")
    unsourced = models.JSONField(default=list, blank=True, help_text="The amounts in its input that a model assumed.")
    error = models.TextField(blank=True)

    attempt = models.PositiveIntegerField(default=0, help_text="Counts claims. An older attempt's result is dropped.")
    faults = models.PositiveIntegerField(default=0)
    due_at = models.DateTimeField(null=True, blank=True, help_text="When the sweep should queue it again.")
    not_before = models.DateTimeField(null=True, blank=True, help_text="The end of a backoff.")
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["position"]
        indexes = [
            models.Index(fields=["due_at"], condition=models.Q(due_at__isnull=False), name="steps_to_sweep"),
            models.Index(fields=["kind", "name", "-finished_at"], name="recent_timings"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"

    @property
    def ended(self) -> bool:
        return self.status in ENDED_STEPS

    @property
    def arguments(self) -> dict[str, object]:
        """The input that the step runs with."""
        return dict(self.input if self.resolved is None else self.resolved)


class Event(models.Model):
    run = models.ForeignKey(Run, on_delete=models.CASCADE, related_name="events", db_index=False)
    number = models.PositiveIntegerField()
    data = models.JSONField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["run", "number"], name="events_in_order")]

    def __str__(self) -> str:
        return f"{self.number} {self.data['type']}"


class ContextEntry(models.Model):
    """One version of a named entry in a conversation's shared context. Versions are added, never overwritten."""

    conversation_id = models.UUIDField()
    client = models.ForeignKey(Client, on_delete=models.CASCADE, related_name="context_entries")
    key = models.CharField(max_length=80)
    version = models.PositiveIntegerField()
    value = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "context entries"
        ordering = ["key", "version"]
        constraints = [models.UniqueConstraint(fields=["conversation_id", "key", "version"], name="entry_versions")]

    def __str__(self) -> str:
        return f"{self.key} version {self.version}"


class WebSearch(models.Model):
    """A search engine's answer, kept for an hour. The query itself is not stored."""

    query_hash = models.CharField(max_length=64, primary_key=True)
    pages = models.JSONField()
    searched_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.query_hash


class Usage(models.Model):
    """One attempt at a model call. It copies what it describes, so that it outlives the conversation and the user."""

    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="usage")
    username = models.CharField(max_length=150)
    conversation_id = models.UUIDField(null=True)
    run_id = models.UUIDField(null=True, db_index=True)
    step_id = models.UUIDField(null=True)
    agent = models.CharField(max_length=40)
    model = models.CharField(max_length=200)
    input_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    estimated = models.BooleanField(default=False, help_text="The provider did not report the tokens.")
    cost = models.DecimalField(max_digits=16, decimal_places=8, null=True, help_text="US dollars. Null if unknown.")
    latency_ms = models.PositiveIntegerField(null=True)
    error = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "usage"
        # These hold all that the dashboard adds up, already in its groups, so it neither sorts nor opens the rows.
        indexes = [
            models.Index(
                fields=[
                    *("username", "agent", "model", "created_at"),
                    *("input_tokens", "output_tokens", "cost", "latency_ms"),
                ],
                name="usage_by_name",
            ),
            models.Index(
                fields=["conversation_id", "created_at", "input_tokens", "output_tokens"], name="usage_by_conversation"
            ),
            models.Index(
                fields=["username", "agent", "model", "created_at"], condition=~models.Q(error=""), name="usage_errors"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.agent} on {self.model}"


class Budget(models.Model):
    """One user's monthly limits, in place of the default ones."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="budget")
    dollars = models.DecimalField(
        "US dollars a month",
        max_digits=10,
        decimal_places=2,
        null=True,
        blank=True,
        validators=[MinValueValidator(0)],
        help_text="Leave it empty for the default. 0 stops all model calls.",
    )
    tokens = models.PositiveBigIntegerField(
        "tokens a month", null=True, blank=True, help_text="Also counts models with no price. Empty for the default."
    )
    unlimited = models.BooleanField(default=False, help_text="Only the site's budget applies.")

    def __str__(self) -> str:
        return f"Budget of {self.user}"
