package finding

// ID names a kind of finding. Programs match on it, so a spelling never changes.
type ID string

// Faults in the manifest.
const (
	NoManifest         ID = "no-manifest"
	ManifestExists     ID = "manifest-exists"
	ManifestSyntax     ID = "manifest-syntax"
	ManifestVersion    ID = "manifest-version"
	UnknownKey         ID = "unknown-key"
	MissingKey         ID = "missing-key"
	DuplicateKey       ID = "duplicate-key"
	DuplicateName      ID = "duplicate-name"
	InvalidValue       ID = "invalid-value"
	UnknownEvent       ID = "unknown-event"
	DeadMatcher        ID = "dead-matcher"
	DeadRule           ID = "dead-rule"
	MalformedHook      ID = "malformed-hook"
	DuplicateHook      ID = "duplicate-hook"
	MissingScript      ID = "missing-script"
	NotExecutable      ID = "not-executable"
	TimeoutUnit        ID = "timeout-unit"
	UnknownStep        ID = "unknown-step"
	WorkflowCycle      ID = "workflow-cycle"
	VoidsProof         ID = "voids-proof"
	StepRefused        ID = "step-refused"
	StepTooExact       ID = "step-too-exact"
	UndefinedAgent     ID = "undefined-agent"
	TimeoutTooLong     ID = "timeout-too-long"
	HostLimit          ID = "host-limit"
	NoRepository       ID = "no-repository"
	RequirementNotMet  ID = "requires-unmet"
	ExtendsCycle       ID = "extends-cycle"
	BaseUnreadable     ID = "base-unreadable"
	BaseLoosened       ID = "base-loosened"
	Loosened           ID = "loosens"
	TestFailed         ID = "test-failed"
	ManifestNotApplied ID = "not-applied"
)

// Faults in anyone's hooks.
const (
	RelativeScript  ID = "relative-script"
	UnquotedPath    ID = "unquoted-path"
	MachinePath     ID = "machine-path"
	UnknownVariable ID = "unknown-variable"
	SlowLauncher    ID = "slow-launcher"
	BashSyntax      ID = "bash-syntax"
	MissingProgram  ID = "missing-program"
	CannotRefuse    ID = "cannot-refuse"
	NativeInput     ID = "native-input"
	HookFailed      ID = "hook-failed"
	HookRan         ID = "hook-ran"
	HookOutput      ID = "hook-output"
	NotAdopted      ID = "not-adopted"
)

// Faults in the files that contracts and the wiring depend on.
const (
	TokenMissing      ID = "token-missing"
	TokenUnregistered ID = "token-unregistered"
	OverBudget        ID = "over-budget"
	SectionStale      ID = "section-stale"
	SectionMarkers    ID = "section-markers"
	MissingFile       ID = "missing-file"
	EmptyFile         ID = "empty-file"
	IgnoredFile       ID = "ignored-file"
	MangledText       ID = "mangled-text"
	BrokenShebang     ID = "broken-shebang"
	TooFewFiles       ID = "too-few-files"
)

// Faults in the wiring.
const (
	Conflict           ID = "conflict"
	SettingsIgnored    ID = "settings-ignored"
	HooksDisabled      ID = "hooks-disabled"
	FolderUntrusted    ID = "folder-untrusted"
	HookUnapproved     ID = "hook-unapproved"
	Drift              ID = "drift"
	SnapshotUnreadable ID = "snapshot-unreadable"
	SnapshotVersion    ID = "snapshot-version"
	OriginalExposed    ID = "original-exposed"
	OriginalMissing    ID = "original-missing"
	OutdatedWiring     ID = "outdated-wiring"
	LauncherMissing    ID = "launcher-missing"
	LauncherOutdated   ID = "launcher-outdated"
	GateMissing        ID = "gate-missing"
	GateOutdated       ID = "gate-outdated"
	GateNewer          ID = "gate-newer"
	GateProbeFailed    ID = "gate-probe-failed"
	GateUnwired        ID = "gate-unwired"
	GateFailed         ID = "gate-failed"
	StateUnwritable    ID = "state-unwritable"
	CannotSave         ID = "cannot-save"
	Paused             ID = "paused"
	BelowRoot          ID = "below-project-root"
)

// Reasons why a verb could not do its job.
const (
	Usage         ID = "usage"
	Failed        ID = "failed"
	TooLarge      ID = "too-large"
	Unreadable    ID = "unreadable"
	UnsafePath    ID = "unsafe-path"
	HomeDirectory ID = "home-directory"
	FileChanged   ID = "file-changed"
	WriteFailed   ID = "write-failed"
	Interrupted   ID = "interrupted"
	NothingToUndo ID = "nothing-to-undo"
	UnknownRule   ID = "unknown-rule"
	StepOwed      ID = "step-owed"
	NoTerminal    ID = "no-terminal"
	UnknownRef    ID = "unknown-ref"
	UnknownPoint  ID = "unknown-point"
	NotSaved      ID = "not-saved"
)
