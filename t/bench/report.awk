# Turns the lines that lib's note() writes into two tables: what was measured, and the targets.
BEGIN { FS = "\t" }

$1 == "value" {
	if (!($2 in tool_count))
		jobs[++job_count] = $2
	if (!(($2, $3) in seen))
		tools[$2, ++tool_count[$2]] = $3
	seen[$2, $3] = 1
	value[$2, $3, $4] = $5
}

$1 != "value" { targets[++target_count] = $0 }

function shown(metric, number) {
	if (number == "")
		return ""
	if (metric == "time")
		return number < 1 ? sprintf("%.1f ms", number * 1000) : sprintf("%.2f s", number)
	if (metric == "memory")
		return sprintf("%.0f MB", number / 1e6)
	if (metric == "space")
		return number < 2^20 ? sprintf("%.1f KiB", number / 2^10) : sprintf("%.1f MiB", number / 2^20)
	return number
}

function judge(kind, job, peer, metric, wanted,    own, other, got, met) {
	own = value[job, "ark", metric]
	other = value[job, peer, metric]
	if (own == "" || (kind != "limit" && other == "")) {
		got = "not measured"
	} else if (kind == "limit") {
		got = shown(metric, own)
		met = own + 0 <= wanted + 0
		wanted = "at most " shown(metric, wanted)
	} else if (kind == "beats") {
		got = own > 0 ? sprintf("%.2fx", other / own) : "no cost"
		met = other >= wanted * own
		wanted = wanted "x better than " peer
	} else {
		got = sprintf("%.2fx", own / other)
		met = own <= wanted * other
		wanted = "at most " wanted "x " peer
	}
	printf "| %-44s | %-7s | %-34s | %12s | %-6s |\n", job, metric, wanted, got, met ? "met" : "MISSED"
}

function rule(widths,    count, width, i, dashes) {
	count = split(widths, width, " ")
	for (i = 1; i <= count; i++) {
		dashes = sprintf("%" (width[i] + 2) "s", "")
		gsub(/ /, "-", dashes)
		printf "|%s", dashes
	}
	print "|"
}

END {
	format = "| %-44s | %-20s | %10s | %11s | %11s |\n"
	printf "\n" format, "Job", "Tool", "Time", "Peak memory", "Space"
	rule("44 20 10 11 11")
	for (i = 1; i <= job_count; i++) {
		job = jobs[i]
		for (j = 1; j <= tool_count[job]; j++) {
			tool = tools[job, j]
			printf format, j == 1 ? job : "", tool, shown("time", value[job, tool, "time"]),
				shown("memory", value[job, tool, "memory"]),
				shown("space", value[job, tool, "space"])
		}
	}
	if (!target_count)
		exit
	printf "\n| %-44s | %-7s | %-34s | %12s | %-6s |\n", "Job", "Measure", "Target", "Result", ""
	rule("44 7 34 12 6")
	for (i = 1; i <= target_count; i++) {
		split(targets[i], field, "\t")
		judge(field[1], field[2], field[3], field[4], field[5])
	}
}
