type Row = [os: string, family: string, release: string, codename: string, finger: string, kernel?: string];

const ROWS: readonly Row[] = [
  ["Debian", "Debian", "12", "bookworm", "Debian-12"],
  ["Ubuntu", "Debian", "22.04", "jammy", "Ubuntu-22.04"],
  ["Rocky", "RedHat", "9.4", "Blue Onyx", "Rocky Linux-9"],
  ["CentOS", "RedHat", "7.9", "Core", "CentOS Linux-7"],
  ["RedHat", "RedHat", "9.4", "Plow", "Red Hat Enterprise Linux-9"],
  ["Fedora", "RedHat", "40", "", "Fedora Linux-40"],
  ["Amazon", "RedHat", "2", "", "Amazon Linux-2"],
  ["SUSE", "Suse", "15.6", "", "Leap-15"],
  ["Arch", "Arch", "rolling", "", "Arch-rolling"],
  ["Alpine", "Alpine", "3.20", "", "Alpine Linux-3"],
  ["Gentoo", "Gentoo", "2.15", "", "Gentoo-2"],
  ["FreeBSD", "FreeBSD", "14.1", "", "FreeBSD-14", "FreeBSD"],
  ["OpenBSD", "OpenBSD", "7.5", "", "OpenBSD-7", "OpenBSD"],
  ["MacOS", "MacOS", "14.5", "", "macOS-14", "Darwin"],
  ["Windows", "Windows", "2022Server", "", "Windows-2022Server", "Windows"],
];

/** The grains that go together on common systems. */
export const SYSTEMS: readonly Readonly<Record<string, unknown>>[] = ROWS.map(
  ([os, family, release, codename, finger, kernel = "Linux"]) => ({
    os,
    os_family: family,
    osfullname: finger.replace(/-[^-]*$/, ""),
    osrelease: release,
    osmajorrelease: Number.parseInt(release, 10) || 0,
    osrelease_info: release.split(".").map((part) => Number.parseInt(part, 10) || 0),
    oscodename: codename,
    osfinger: finger,
    kernel,
  }),
);
