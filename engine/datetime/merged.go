package datetime

import (
	"slices"
	"strings"
)

// The tz database has merged regions whose clocks have agreed since 1970, and Java follows it. Go and most systems keep
// their separate histories, so they would give other offsets than Spark before 1970.
var merged = map[string]string{
	"Africa/Abidjan": "Africa/Accra Africa/Bamako Africa/Banjul Africa/Conakry Africa/Dakar Africa/Freetown " +
		"Africa/Lome Africa/Nouakchott Africa/Ouagadougou Africa/Timbuktu Atlantic/Reykjavik " +
		"Atlantic/St_Helena Iceland",
	"Africa/Johannesburg": "Africa/Maseru Africa/Mbabane",
	"Africa/Lagos": "Africa/Bangui Africa/Brazzaville Africa/Douala Africa/Kinshasa Africa/Libreville " +
		"Africa/Luanda Africa/Malabo Africa/Niamey Africa/Porto-Novo",
	"Africa/Maputo": "Africa/Blantyre Africa/Bujumbura Africa/Gaborone Africa/Harare Africa/Kigali " +
		"Africa/Lubumbashi Africa/Lusaka",
	"Africa/Nairobi": "Africa/Addis_Ababa Africa/Asmara Africa/Asmera Africa/Dar_es_Salaam Africa/Djibouti " +
		"Africa/Kampala Africa/Mogadishu Indian/Antananarivo Indian/Comoro Indian/Mayotte",
	"America/Chicago":     "CST6CDT US/Central",
	"America/Denver":      "America/Shiprock MST7MDT Navajo US/Mountain",
	"America/Los_Angeles": "PST8PDT US/Pacific",
	"America/New_York":    "EST5EDT US/Eastern",
	"America/Panama":      "America/Atikokan America/Cayman America/Coral_Harbour",
	"America/Phoenix":     "America/Creston US/Arizona",
	"America/Puerto_Rico": "America/Anguilla America/Antigua America/Aruba America/Blanc-Sablon America/Curacao " +
		"America/Dominica America/Grenada America/Guadeloupe America/Kralendijk " +
		"America/Lower_Princes America/Marigot America/Montserrat America/Port_of_Spain " +
		"America/St_Barthelemy America/St_Kitts America/St_Lucia America/St_Thomas " +
		"America/St_Vincent America/Tortola America/Virgin",
	"America/Toronto":      "America/Montreal America/Nassau America/Nipigon America/Thunder_Bay Canada/Eastern",
	"Asia/Bangkok":         "Asia/Phnom_Penh Asia/Vientiane Indian/Christmas",
	"Asia/Dubai":           "Asia/Muscat Indian/Mahe Indian/Reunion",
	"Asia/Kuching":         "Asia/Brunei",
	"Asia/Qatar":           "Asia/Bahrain",
	"Asia/Riyadh":          "Antarctica/Syowa Asia/Aden Asia/Kuwait",
	"Asia/Singapore":       "Asia/Kuala_Lumpur Singapore",
	"Asia/Yangon":          "Asia/Rangoon Indian/Cocos",
	"Europe/Athens":        "EET",
	"Europe/Belgrade":      "Europe/Ljubljana Europe/Podgorica Europe/Sarajevo Europe/Skopje Europe/Zagreb",
	"Europe/Berlin":        "Arctic/Longyearbyen Atlantic/Jan_Mayen Europe/Copenhagen Europe/Oslo Europe/Stockholm",
	"Europe/Brussels":      "CET Europe/Amsterdam Europe/Luxembourg MET",
	"Europe/Lisbon":        "Portugal WET",
	"Europe/London":        "Europe/Belfast Europe/Guernsey Europe/Isle_of_Man Europe/Jersey GB GB-Eire",
	"Europe/Paris":         "Europe/Monaco",
	"Europe/Zurich":        "Europe/Busingen Europe/Vaduz",
	"Indian/Maldives":      "Indian/Kerguelen",
	"Pacific/Auckland":     "Antarctica/McMurdo Antarctica/South_Pole NZ",
	"Pacific/Guadalcanal":  "Pacific/Pohnpei Pacific/Ponape",
	"Pacific/Guam":         "Pacific/Saipan",
	"Pacific/Pago_Pago":    "Pacific/Midway Pacific/Samoa US/Samoa",
	"Pacific/Port_Moresby": "Antarctica/DumontDUrville Pacific/Chuuk Pacific/Truk Pacific/Yap",
	"Pacific/Tarawa":       "Pacific/Funafuti Pacific/Majuro Pacific/Wake Pacific/Wallis",
}

// keeperOfRules returns the region whose history Java uses for the given one.
func keeperOfRules(name string) string {
	for keeper, others := range merged {
		if slices.Contains(strings.Fields(others), name) {
			return keeper
		}
	}
	return name
}
