package org.millrace.commands.mail;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.millrace.model.access.Identity;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.mail.Addresses;
import org.millrace.owner.Step;
import org.millrace.schemas.mail.Letter;

/**
 * The people who hear about one job or reservation.
 *
 * @param attributes its own, which hold {@code Mail_Users}
 */
record Correspondent(Identity owner, Map<String, String> attributes) {
    private static final int MOST_ADDRESSES = 20;

    /** With no usable address in {@code Mail_Users}, the owner gets the letter, and it says why. */
    void write(Outbox outbox, String subject, List<String> lines, Step step) {
        ConfigObject server = step.config().server();
        if (server.text("mailer").equals(Optional.of("none"))) {
            return;
        }
        List<String> asked = Addresses.in(attributes.getOrDefault("Mail_Users", ""));
        List<String> usable =
                asked.stream().filter(Addresses::isPlain).limit(MOST_ADDRESSES).toList();
        List<String> body = new ArrayList<>(lines);
        asked.stream()
                .filter(address -> !usable.contains(address))
                .findFirst()
                .ifPresent(address -> body.add("Not sent to " + Allowed.quoted(address) + ": -M takes up to "
                        + MOST_ADDRESSES + " plain addresses."));
        Optional<String> domain = server.text("mail_domain");
        List<String> named = usable.isEmpty() ? List.of(owner.user() + "@" + domain.orElse(owner.host())) : usable;
        List<String> to = named.stream()
                .map(address -> address.contains("@") || domain.isEmpty() ? address : address + "@" + domain.get())
                .filter(Addresses::isPlain)
                .distinct()
                .toList();
        if (!to.isEmpty()) {
            outbox.post(new Letter(to, subject, body), step);
        }
    }
}
