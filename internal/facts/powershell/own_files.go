package powershell

import (
	"path"
	"strings"
)

// profile returns the value of $PROFILE, or "" if the home directory is unknown.
func (in *interpreter) profile() string {
	switch home := in.shell.Env().Home; {
	case home == "":
		return ""
	case in.windows:
		return home + "/Documents/PowerShell/Microsoft.PowerShell_profile.ps1"
	default:
		return home + "/.config/powershell/Microsoft.PowerShell_profile.ps1"
	}
}

// ownFile returns the file that a property of $PROFILE or of PSReadLine's options names, or "". No other object has these properties.
func (in *interpreter) ownFile(property string) string {
	env := in.shell.Env()
	if env.Home == "" || !strings.Contains(property, "user") && property != "historysavepath" {
		return ""
	}
	installed, history := "/opt/microsoft/powershell/7", env.Home+"/.local/share/powershell"
	if in.windows {
		installed, history = in.shell.Getenv("ProgramFiles")+"/PowerShell/7", in.shell.Getenv("APPDATA")+"/Microsoft/Windows/PowerShell"
	}
	switch property {
	case "currentusercurrenthost":
		return in.profile()
	case "currentuserallhosts":
		return path.Dir(in.profile()) + "/profile.ps1"
	case "alluserscurrenthost":
		return installed + "/Microsoft.PowerShell_profile.ps1"
	case "allusersallhosts":
		return installed + "/profile.ps1"
	case "historysavepath":
		return history + "/PSReadLine/ConsoleHost_history.txt"
	}
	return ""
}
