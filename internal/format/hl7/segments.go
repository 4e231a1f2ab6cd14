package hl7

import "strings"

// segments gives the type of each field of a segment, from the first. Where
// versions 2.3 to 2.8 differ, it is the widest, of which the others are the start.
// The types are those of types.go; a dash leaves the field to be judged by its value.
var segments = splitWords(map[string]string{
	"ACC": `TS CWE place CWE code code XCN TX TX code XAD NM EI`,
	"AIG": `NM code CWE CWE CWE NM UNIT TS NM UNIT NM UNIT CWE CWE`,
	"AIL": `NM code PL CWE CWE TS NM UNIT NM UNIT CWE CWE`,
	"AIP": `NM code XCN CWE CWE TS NM UNIT NM UNIT CWE CWE`,
	"AIS": `NM code TERM TS NM UNIT NM UNIT CWE CWE CWE CWE`,
	"AL1": `NM CWE TERM CWE CWE TS`,
	"ARV": `NM CWE CWE CWE TX DR`,
	"AUT": `CWE ORG org TS TS EI CP CQ CQ TS CWE CWE CWE CWE TS CWE TX CQ CQ CQ CWE CP XON XCN TX TS XTN TX code`,
	"BLG": `- code CX CWE`,
	"CDO": `NM code CQ CQ`,
	"CON": `NM CWE TX EI TX TX TX TX TX CWE CWE TS TS TS TS code code CWE code CWE code CWE CWE XPN CWE`,
	"CTD": `CWE XPN XAD PL XTN CWE PLN`,
	"CTI": `EI CWE CWE`,
	"DB1": `NM CWE CX code TS TS TS TS`,
	"DG1": `NM code TERM TX TS CWE CWE CWE code CWE CWE NM CP TX NM XCN CWE code TS EI code EI CWE code CWE CWE`,
	"ERR": `- - CWE code CWE TX TX TX CWE CWE CWE XTN`,
	"EVN": `code TS TS CWE XCN TS HD`,
	"FT1": `NM id id DR TS CWE CWE TX TX NM CP CP CWE CWE CP PL CWE CWE TERM XCN XCN CP EI XCN TERM CWE CWE CWE CWE CX NM
		XON XON CWE TX CWE CWE CX CX CWE CWE id CQ`,
	"GOL": `code TS CWE EI EI NM TS TS CWE CWE CWE TS TS TS TQ CWE TX CWE TS CWE XPN CWE`,
	"GT1": `NM CX XPN XPN XAD XTN XTN TS CWE CWE CWE id TS TS NM XPN XAD XTN CX CWE XON code CWE TS code CWE CP NM CX CWE
		TS TS CWE CWE CWE CWE CWE CWE code CWE CWE XPN CWE CWE XPN XTN CWE CWE TX CWE XON CWE CWE FC CWE place CWE`,
	"IAM": `NM CWE TERM CWE CWE CWE EI TX CWE CWE TS TX TS XPN CWE CWE CWE XCN XON TS XCN TS XCN TS XCN TS CWE XON XON XON`,
	"IN1": `NM CWE CX XON XAD XPN XTN id XON CX XON TS TS AUI CWE XPN CWE TS XAD CWE CWE TX code TS code TS CWE id TS XCN
		CWE CWE NM NM CWE id CP CP NM NM NM CWE CWE XAD TX CWE CWE CWE CX CWE TS place CWE CX code`,
	"IN2": `CX id XCN CWE CWE id XPN id XPN id CWE org org CWE CWE CWE TS code code code TX XPN TX CWE CX CX CWE - - - CWE
		CWE CWE CWE CWE CWE code CWE CWE XPN CWE CWE CWE TS TS TX CWE CWE XPN XTN CWE XPN XTN CWE TS TS CWE XTN CWE
		CWE CX CWE XTN XTN CWE code code code XON XON CWE CWE`,
	"IN3": `NM CX XCN code - TS TS XCN TS TS - CWE TS XCN TX XTN CWE CWE XTN - TX TS CWE CWE XCN CWE CWE`,
	"INV": `TERM CWE CWE CWE CWE CWE NM NM NM NM UNIT TS TS TQ CWE TX CWE CWE CQ CQ`,
	"IPC": `EI EI EI EI TERM TERM EI CWE id`,
	"MRG": `CX CX CX CX CX CX XPN`,
	"MSA": `code id TX NM code CWE NM code`,
	"MSH": `- - HD HD HD HD TS id MSG id code VID NM id code code code charset CWE charset PROFILE XON XON HD HD`,
	"NK1": `NM XPN CWE XAD XTN XTN CWE TS TS TX CWE CX XON CWE CWE TS CWE CWE CWE CWE CWE CWE code CWE CWE XPN CWE CWE CWE
		XPN XTN XAD CX CWE CWE CWE id place CWE XTN XTN`,
	"NTE": `NM code TX CWE XCN TS TS TS`,
	"OBR": `NM EI EI TERM code TS TS TS CQ XCN code CWE CWE TS SPS XCN XTN id id id id TS - code code PRL TQ XCN EIP code
		TERM NDL NDL NDL NDL TS NM CWE CWE CWE code code CWE TERM TERM CWE CWE CWE CWE CWE EI EI CX EIP`,
	"OBX": `NM code TERM result - UNIT result CWE NM code code TS TX TS ORG XCN TERM EI TS CWE EI CWE XON XAD XCN code CWE
		CWE code code`,
	"ODS": `code CWE TERM TX`,
	"ODT": `CWE CWE TX`,
	"ORC": `code EI EI EIP code code TQ EIP TS XCN XCN XCN PL XTN TS CWE CWE CWE XCN CWE XON XAD XTN XAD CWE CWE TS CWE
		CWE CWE CWE TS CX CWE`,
	"PD1": `CWE CWE XON XCN CWE CWE CWE CWE code CX CWE code TS XON CWE CWE TS TS CWE CWE CWE TS`,
	"PDA": `TERM PL code TS XCN code DR XCN code`,
	"PID": `NM CX CX CX XPN XPN TS CWE XPN CWE XAD place XTN XTN CWE CWE CWE CX id DLN CX CWE place code NM CWE CWE CWE TS
		code code CWE TS HD CWE CWE TX CWE CWE XTN`,
	"PR1": `NM CWE TERM TX TS CWE NM XCN CWE NM XCN XCN CWE NM CWE CWE CWE CWE EI code CWE CWE PL code EI`,
	"PRB": `code TS TERM EI EI NM TS TS TS TERM CWE CWE CWE CWE TS TS TX CWE CWE NM CWE CWE CWE TX CWE CWE CWE CWE`,
	"PRD": `CWE XPN XAD PL XTN CWE PLN TS TS XON XAD PL XTN ORG`,
	"PRT": `EI code CWE CWE XCN CWE CWE XON PL EI TS TS CWE XAD XTN EI TS TS lot id EI CWE`,
	"PV1": `NM CWE PL CWE CX PL XCN XCN XCN CWE PL CWE CWE CWE CWE CWE XCN CWE CX FC CWE CWE CWE CWE TS NM NM CWE CWE TS
		CWE NM NM CWE TS CWE DLD CWE ORG CWE CWE PL PL TS TS NM NM NM NM CX CWE XCN TX CX`,
	"PV2": `PL CWE TERM CWE TX TX CWE TS TS NM NM TX XCN TS code CWE TS CWE code NM CWE code XON CWE CWE TS CWE TS TS CWE
		CWE code TS code code code code CWE CWE CWE CWE CWE CWE CWE CWE TS TS TS CWE TS`,
	"QRD": `TS code code id code TS CQ XCN CWE CWE - code`,
	"RF1": `CWE CWE CWE CWE CWE EI TS TS TS CWE EI CWE TS TX CQ CQ CQ CP XON XCN TX TS XTN TX code`,
	"RGS": `NM code CWE`,
	"ROL": `EI code CWE XCN TS TS CWE CWE CWE CWE XAD XTN PL XON`,
	"RXA": `NM NM TS TS TERM NM UNIT TERM CWE XCN LA result NM UNIT lot TS CWE CWE TERM code code TS NM UNIT CWE code PL
		XAD EI`,
	"RXC": `code TERM NM UNIT NM UNIT CWE NM UNIT NM UNIT`,
	"RXD": `NM TERM TS NM UNIT TERM id NM CWE XCN code CQ LA code CWE NM UNIT lot TS CWE CWE NM UNIT code CWE CWE CWE NM
		UNIT ORG XAD code CWE XTN EI`,
	"RXE": `TQ TERM NM NM UNIT TERM CWE LA code NM UNIT NM XCN XCN id NM NM TS CQ code CWE result result UNIT NM UNIT TERM
		NM UNIT code TERM TS NM UNIT CWE code CWE CWE NM ORG XAD PL XAD code XTN`,
	"RXG": `NM NM TQ TERM NM NM UNIT TERM CWE code LA code CWE result result UNIT NM UNIT lot TS CWE CWE NM UNIT CWE code
		ORG XAD PL XAD EI NM UNIT`,
	"RXO": `TERM NM NM UNIT TERM CWE CWE LA code CWE NM UNIT NM XCN XCN code result NM UNIT TERM result UNIT CQ TERM NM
		UNIT code NM EI EI CWE ORG XAD PL XAD XTN`,
	"RXR": `TERM TERM TERM TERM CWE CWE`,
	"SAC": `EI EI EI EI EI SPS TS CWE CWE EI NA CWE EI NA CWE NM NM NM NM CWE NM NM NM UNIT CWE CWE CWE CWE SN CWE SN NM
		UNIT NM UNIT NM UNIT NM UNIT CWE CWE CWE CWE CWE`,
	"SCH": `EI EI NM EIP CWE CWE CWE CWE NM UNIT TQ XCN XTN XAD PL XCN XTN XAD PL XCN XTN PL EI EI CWE EI EI`,
	"SFT": `XON TX TX TX TX TS`,
	"SPM": `NM EIP EIP TERM CWE CWE CWE TERM CWE CWE CWE CQ NM TX CWE CWE DR TS TS code CWE CWE CWE CWE CQ NM CWE CWE CWE
		CX CX EI`,
	"STF": `ORG CX XPN CWE CWE TS code CWE CWE XTN XAD - - CWE TX CWE CWE TX CWE CWE code DLN code TS TS TS CWE CWE code
		CWE TS code CWE DR TS CWE code CWE CWE CWE -`,
	"TQ1": `NM CQ RPT TM CQ CQ TS TS CWE TX TX code CQ NM`,
	"TQ2": `NM code EI EI EI code code CQ NM code`,
	"TXA": `NM CWE code TS XCN TS TS TS XCN XCN XCN EI EI EI EI id code code code code TX PPN XCN CWE TX TS`,
	"FHS": batchHeader,
	"BHS": batchHeader,
	"FTS": `count TX`,
	"BTS": `count TX NM`,
})

const batchHeader = `- - HD HD HD HD TS id id TX id id HD HD`

func splitWords(lists map[string]string) map[string][]string {
	words := make(map[string][]string, len(lists))
	for name, list := range lists {
		words[name] = strings.Fields(list)
	}
	return words
}

// captions names the fields that their type alone does not explain.
var captions = map[string]string{
	"MSH-7": "Message time", "MSH-9": "Message type", "MSH-10": "Message ID",
	"PID-3": "Patient ID", "PID-5": "Patient name", "PID-7": "Birth date", "PID-8": "Sex",
	"NK1-2": "Next of kin", "NK1-3": "Relationship", "PV1-7": "Attending doctor",
	"PV1-44": "Admission", "PV1-45": "Discharge", "PV2-3": "Reason for admission",
	"ORC-2": "Order number", "ORC-12": "Ordering doctor", "ORC-16": "Reason", "ORC-17": "Department",
	"OBR-4": "Test", "OBR-13": "Clinical information", "OBX-3": "Observation", "OBX-5": "Value",
	"OBX-7": "Reference range", "NTE-3": "Comment", "SPM-4": "Specimen", "SPM-14": "Specimen description",
	"RXE-2": "Drug", "RXA-5": "Drug", "RXO-1": "Drug", "RXC-2": "Drug", "RXD-2": "Drug", "RXG-4": "Drug",
	"RXE-7": "Instructions", "RXE-21": "Dispensing instructions", "RXA-9": "Notes", "TQ1-11": "Instructions",
	"PRB-3": "Problem", "PRB-17": "Onset", "DG1-3": "Diagnosis", "DG1-4": "Diagnosis",
	"AL1-3": "Allergen", "AL1-5": "Reaction", "IAM-3": "Allergen", "IAM-5": "Reaction",
}

var typeCaptions = map[string]string{
	"XPN": "Name", "XCN": "Staff", "PPN": "Staff", "NDL": "Staff", "XAD": "Address", "place": "Place",
	"XTN": "Phone", "XON": "Organisation", "ORG": "Organisation", "org": "Organisation", "HD": "Facility",
	"CX": "ID", "EI": "ID", "EIP": "ID", "id": "ID", "PL": "Location", "LA": "Location",
	"TS": "Date", "DR": "Period", "TQ": "Timing", "TX": "Text", "UNIT": "Unit", "CQ": "Quantity",
}
