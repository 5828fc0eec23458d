package ocsf

import (
	"github.com/celgate/celgate/internal/audit"
	"github.com/celgate/celgate/internal/audit/chain"
	"github.com/celgate/celgate/internal/audit/trail"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/policy"
)

const (
	schemaVersion = "1.8.0"

	applicationActivity = 6    // a category
	apiActivity         = 6003 // a class
	otherActivity       = 99   // the others are create, read, update and delete, and one call may do them all

	unknown = "unknown" // for a required name that the record lacks
)

// A choice is one value of an enumeration in the schema.
type choice struct {
	id      int
	caption string
}

var (
	actionUnknown  = choice{0, "Unknown"}
	actionAllowed  = choice{1, "Allowed"}
	actionDenied   = choice{2, "Denied"}
	actionObserved = choice{3, "Observed"}
	actionModified = choice{4, "Modified"}

	dispositionAllowed   = choice{1, "Allowed"}
	dispositionBlocked   = choice{2, "Blocked"}
	dispositionApproved  = choice{8, "Approved"}
	dispositionCorrected = choice{11, "Corrected"}
	dispositionDetected  = choice{15, "Detected"}
	dispositionNoAction  = choice{16, "No Action"}
	dispositionLogged    = choice{17, "Logged"}
	dispositionChallenge = choice{23, "Challenge"}
	dispositionError     = choice{27, "Error"}

	severityInformational = choice{1, "Informational"}
	severityLow           = choice{2, "Low"}
	severityMedium        = choice{3, "Medium"}
)

// An event is an API Activity with the security_control profile.
type event struct {
	Time         int64  `json:"time"` // in milliseconds since 1970
	CategoryUID  int    `json:"category_uid"`
	CategoryName string `json:"category_name"`
	ClassUID     int    `json:"class_uid"`
	ClassName    string `json:"class_name"`
	ActivityID   int    `json:"activity_id"`
	ActivityName string `json:"activity_name"`
	TypeUID      int    `json:"type_uid"`

	ActionID      int    `json:"action_id"`
	Action        string `json:"action"`
	DispositionID int    `json:"disposition_id"`
	Disposition   string `json:"disposition"`
	SeverityID    int    `json:"severity_id"`
	Severity      string `json:"severity"`
	Message       string `json:"message,omitzero"`

	Actor    actor    `json:"actor"`
	Source   endpoint `json:"src_endpoint"`
	API      api      `json:"api"`
	Policy   rule     `json:"policy,omitzero"`
	Metadata metadata `json:"metadata"`
	Unmapped unmapped `json:"unmapped"`
}

type actor struct {
	AppName string     `json:"app_name"`
	User    named      `json:"user,omitzero"`
	Session identified `json:"session,omitzero"`
}

type named struct {
	Name string `json:"name"`
}

type identified struct {
	UID string `json:"uid"`
}

type endpoint struct {
	Hostname string `json:"hostname,omitzero"`
	Name     string `json:"name,omitzero"`
}

type api struct {
	Operation string  `json:"operation"`
	Service   named   `json:"service,omitzero"`
	Request   request `json:"request"`
}

type request struct {
	UID  string         `json:"uid"`
	Data map[string]any `json:"data,omitzero"`
}

// A rule is the schema's policy object.
type rule struct {
	Name    string `json:"name,omitzero"`
	UID     string `json:"uid,omitzero"`
	Version string `json:"version,omitzero"`
}

type metadata struct {
	Version        string   `json:"version"`
	Profiles       []string `json:"profiles"`
	Product        product  `json:"product"`
	UID            string   `json:"uid"`
	CorrelationUID string   `json:"correlation_uid,omitzero"`
	IsTruncated    bool     `json:"is_truncated,omitzero"`
}

type product struct {
	Name       string `json:"name"`
	VendorName string `json:"vendor_name"`
}

// unmapped holds what the schema has no place for, under the record's own keys.
type unmapped struct {
	Outcome    trail.Outcome      `json:"outcome"`
	User       string             `json:"user,omitzero"`
	Machine    string             `json:"machine,omitzero"`
	Layers     []compiled.Version `json:"layers,omitzero"`
	Event      policy.Event       `json:"event"`
	Result     map[string]any     `json:"result"`
	Answer     audit.Answer       `json:"answer,omitzero"`
	DurationNS int64              `json:"duration_ns"`
	Refused    string             `json:"refused,omitzero"`
	Redacted   []string           `json:"redacted,omitzero"`
	Cut        []audit.Cut        `json:"cut,omitzero"`
	Filter     audit.Filter       `json:"filter,omitzero"`
	Chain      *chain.Link        `json:"chain,omitzero"`
}
