package org.millrace.tools.simulate.report;

import static org.apache.commons.text.StringEscapeUtils.escapeHtml4;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.text.StringSubstitutor;
import org.millrace.tools.simulate.engine.History;
import org.millrace.tools.simulate.workload.Workload;

/** The comparison as one page, which fetches nothing. */
public final class HtmlReport {
    record Drawing(List<String> policies, String zone, List<Chart> charts) {}

    private HtmlReport() {}

    public static String of(Workload workload, List<History> histories) throws IOException {
        List<Figures> policies = histories.stream().map(Figures::of).toList();
        Tables tables = new Tables(policies);
        List<String> names = policies.stream().map(Figures::policy).toList();
        Drawing drawing = new Drawing(names, zoneName(workload.zone()), new Plots(histories, policies).all());
        Map<String, String> parts = Map.of(
                "title", escapeHtml4(String.join(" and ", names)),
                "workload", escapeHtml4(Tables.describe(workload)),
                "summary", table(tables.summary()),
                "omissions", cells("li", tables.omissions()),
                "drawing", escapeHtml4(new ObjectMapper().writeValueAsString(drawing)),
                "users", table(tables.users(Integer.MAX_VALUE)),
                "style", PageAssets.style(),
                "script", PageAssets.script());
        return new StringSubstitutor(parts).setDisableSubstitutionInValues(true).replace(PageAssets.template());
    }

    /** Browsers know regions, and not every way that Java has of writing an offset. */
    private static String zoneName(ZoneId zone) {
        return ZoneId.getAvailableZoneIds().contains(zone.getId()) ? zone.getId() : "UTC";
    }

    private static String table(List<List<String>> rows) {
        return rows.stream()
                .skip(1)
                .map(row -> "<tr>" + cells("td", row) + "</tr>\n")
                .collect(Collectors.joining(
                        "",
                        "<table><thead><tr>" + cells("th", rows.get(0)) + "</tr></thead><tbody>\n",
                        "</tbody></table>"));
    }

    private static String cells(String tag, List<String> texts) {
        return texts.stream()
                .map(text -> "<" + tag + ">" + escapeHtml4(text) + "</" + tag + ">")
                .collect(Collectors.joining());
    }
}
