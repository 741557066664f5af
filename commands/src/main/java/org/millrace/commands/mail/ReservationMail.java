package org.millrace.commands.mail;

import java.util.ArrayList;
import java.util.List;
import org.millrace.owner.Step;
import org.millrace.schemas.reservation.Reservation;
import org.millrace.schemas.reservation.ReservationSpec;

/** Writes to a reservation's people at the points that its {@code Mail_Points} asks for, in PBS's words. */
public record ReservationMail(Outbox outbox, Step step) {
    public void confirmed(Reservation reservation) {
        write(reservation, "c", List.of("Reservation transitioned from state UNCONFIRMED to CONFIRMED"));
    }

    public void began(Reservation reservation) {
        write(reservation, "b", List.of("Reservation period starting"));
    }

    public void periodEnded(Reservation reservation) {
        write(reservation, "e", List.of("Reservation period ended"));
    }

    public void removed(Reservation reservation, String reason) {
        write(reservation, "a", List.of("Reservation removed", reason));
    }

    private void write(Reservation reservation, String point, List<String> news) {
        ReservationSpec spec = reservation.spec();
        if (!spec.attribute("Mail_Points").orElse("ac").contains(point)) {
            return;
        }
        String id = reservation.id().at(step.config().serverName());
        List<String> lines = new ArrayList<>(List.of(
                "PBS Reservation Id: " + id,
                "Reservation Name:   " + spec.attribute("Reserve_Name").orElse("NULL")));
        lines.addAll(news);
        new Correspondent(reservation.owner(), spec.attributes()).write(outbox, "PBS RESERVATION " + id, lines, step);
    }
}
