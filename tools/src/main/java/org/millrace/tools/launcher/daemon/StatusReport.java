package org.millrace.tools.launcher.daemon;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.millrace.tools.launcher.home.ClusterSettings;
import org.millrace.tools.launcher.home.HomeFolder;
import org.millrace.tools.launcher.home.HomeLock;
import org.millrace.tools.launcher.home.Member;

/** What {@code millrace status} prints: this machine's processes, and what needs attention. */
final class StatusReport {
    private record Row(String role, String name, long pid) {}

    private final ServerHost host;
    private final List<Row> processes = new ArrayList<>();
    private final List<String> alarms = new ArrayList<>();

    StatusReport(ServerHost host) throws IOException {
        this.host = host;
        HomeFolder home = host.daemon().home();
        // Servers may have been added since this one started.
        ClusterSettings settings =
                host.settings().isSplit() ? new ClusterSettings(home.rememberedSettings()) : host.settings();
        for (Member member : settings.members()) {
            String role = member.part().name().toLowerCase(Locale.ROOT);
            String name = switch (member.part()) {
                case SERVER -> settings.instanceId(member.serverNumber());
                case AGENT -> member.name();
                case BROKER, WHOLE -> role;
            };
            HomeLock.holder(home, settings.isSplit() ? member : Member.WHOLE)
                    .ifPresentOrElse(
                            pid -> processes.add(new Row(role, name, pid)),
                            () -> alarms.add(role + " " + name + " is not running. `millrace up` starts it again."));
        }
        alarms.addAll(host.server().inspection().alarms());
    }

    String asText() {
        int width = processes.stream().mapToInt(row -> row.name().length()).reduce(4, Math::max);
        String line = "%-6s  %-" + width + "s  %s\n";
        StringBuilder text = new StringBuilder("Cluster " + host.settings().name() + " is up at "
                + host.server().url() + "\n\n");
        text.append(line.formatted("ROLE", "NAME", "PID"));
        processes.forEach(row -> text.append(line.formatted(row.role(), row.name(), row.pid())));
        alarms.forEach(alarm -> text.append("\nALARM: ").append(alarm).append('\n'));
        return text.toString();
    }

    String asJson(String token) {
        ObjectNode status = new ObjectMapper().createObjectNode();
        status.put("url", host.server().url().toString()).put("token", token);
        ArrayNode listed = status.putArray("processes");
        processes.forEach(row -> listed.addObject()
                .put("role", row.role())
                .put("name", row.name())
                .put("pid", row.pid()));
        alarms.forEach(status.putArray("alarms")::add);
        return status.toPrettyString() + "\n";
    }
}
