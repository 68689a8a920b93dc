"""Every number by which the tracker decides something, with its unit and its reason.

Pixels are those of the stabilised view, in which a tile is 12 wide. Numbers that the networks'
weights depend on are not settings: see `hands/outputs.py` and `touches/features.py`.
`python -m scripts.races --set touch.stop_seconds=0.3` measures a change.
"""

from dataclasses import dataclass, field


@dataclass
class Pace:
    """How often frames are followed and the table is read."""

    awaiting_seconds: float = 0.09  # Between comparisons, while dice or tokens may be put down.
    idle_seconds: float = 0.19  # The same, while a roll lies there.
    shortest_read_gap_seconds: float = 0.125  # A token's race is timed by reads this far apart.
    lost_read_gap_seconds: float = 0.25  # A table that was just lost is likely to come back.
    just_lost_seconds: float = 3.0
    search_gap_seconds: float = 0.7  # With no table in view, reads only cost battery.
    longest_wait_seconds: float = 1.0  # For everything to lie still, which it may never do.
    after_throw_seconds: float = 0.8  # Dice on marbled cloth may show as no change at all.
    reread_waits_seconds: tuple[float, ...] = (0.1, 0.15, 0.3, 0.6, 1.2)  # For a doubtful roll.
    sure_tile_chance: float = 0.9  # A tile that is less sure is worth another read.
    glance_pixels: int = 250  # The width at which frames with no table are compared.
    marks_gap_seconds: float = 0.5  # The page's marks follow a moving camera so often,
    marks_slip_tiles: float = 0.2  # once they are this far off.


@dataclass
class Gaps:
    """Frames that were lost or cannot be trusted."""

    shortest_seconds: float = 0.12  # A shorter gap cannot hide a slap.
    shortest_waits: float = 2.5  # In usual waits between frames, so a slow camera has none.
    usual_of_frames: int = 15
    longest_damage_seconds: float = 1.5  # After this the race is left to the players.
    check_gap_seconds: float = 0.09  # Damaged frames are checked so often for a smear,
    smear_on_ring_pixels: int = 24  # which is more than this on the tiles,
    smear_inside_pixels: int = 250  # or more inside the ring than eight dice and their shadows.
    covered_tile_share: float = 0.2  # A tile that is more hidden may have a hand on it.
    blur_reads: int = 5  # The usual blur is the median of so many reads.
    extra_blur_tiles: float = 0.016  # With more, stripes may pass for dots.
    longest_hunt_seconds: float = 2.0  # A picture that stays blurred longer will not get better.
    slowest_frame_seconds: float = 0.2  # The focus comes back within one such frame.


@dataclass
class View:
    """The stabilised view."""

    margin_tiles: float = 5.0  # Round the ring, to see which way an arm comes from.
    most_pixels: int = 90_000  # This bounds the cost of a frame.
    least_side_pixels: int = 36
    on_ring_pixels: float = 8.4  # From a tile's centre: its half, and some play.
    rim_pixels: int = 3  # The border by which arms and bodies come in.
    misplaced_pixels: float = 24  # A ring that has moved or grown so far needs a new view,
    drifted_pixels: float = 36  # and so does a camera that has moved so far.
    calm_frames: int = 4  # A camera sways until so many frames have needed no correction.
    noise_levels: int = 11  # Grey levels by which a sensor's noise may change a small picture,
    noisy_pixels: int = 5  # and how many pixels may change by more.
    patch_cell_pixels: int = 10  # The stabiliser takes at most one patch from each cell,
    most_patches: int = 72
    fewest_patches: int = 8
    least_corner: float = 5e-5  # and none with a weaker corner response.
    off_ring_weight: float = 0.15  # Off the ring, a corner may be on somebody's body.
    most_rounds: int = 7
    at_rest_pixels: float = 0.04  # Following a smaller move would make a fixed camera tremble.
    found_misfit: float = 0.4  # As a share of a patch's contrast: it is found again,
    hidden_misfit: float = 1.2  # or it is covered.
    good_fit_share: float = 0.7  # With fewer patches found, a jolt is searched for,
    better_fit_share: float = 0.05  # and is believed if it finds so many more.
    least_fit_share: float = 0.3  # With fewer, the table is lost.


@dataclass
class Background:
    """How a frame is told from the bare table. Shares are of a pixel's own brightness."""

    dim_levels: float = 30  # Darker pixels are mostly noise.
    least_noise_levels: float = 3
    edge_slack: tuple[float, float] = (0.04, 0.9)  # The share of an edge that may be error.
    faint_share: float = 0.08  # The least change that counts, even as a shadow.
    brightest_share: float = 1.25  # No change of light makes a spot brighter than this.
    hue_share: float = 0.03  # How far a colour may stray,
    shadow_tint_share: float = 0.2  # and further in a shadow, by this share of the light it takes.
    sharp_contrast: float = 0.14  # A step in local contrast that a soft shadow does not make.
    motion_contrast: float = 0.085  # A smaller step between frames is noise.
    tremble_share: float = 0.2  # What an edge adds to that, as a share of its own contrast,
    swaying_tremble_share: float = 0.6  # and under a camera that sways.
    flickering_pixels: int = 2  # So many may change though nothing has moved.
    margin_pixels: int = 2
    near_arm_pixels: int = 4  # The arm detector's outline is a cell too coarse.
    shadow_reach_pixels: int = 72  # An arm's shadow falls no further from it.
    least_body_pixels: int = 86  # Smaller shapes at the rim are no sleeve, head or shadow.
    learn_gap_seconds: float = 0.3
    learnt_share: float = 0.4  # Of a slow change of light, each time.
    still_seconds: float = 0.6  # What lies still for so long and is no arm is the table,
    furniture_seconds: float = 4.0  # and after this, so is an arm.
    least_clear_share: float = 0.2  # Of the view, for the exposure to be taken from it alone.
    even_row_ratio: float = 1.1  # A row whose light varies less shows a lamp's band,
    deepest_band_ratio: float = 1.6  # which is no deeper than this.
    play_tiles: float = 4.0  # From the ring: where dice, tokens and the marker may lie.
    throwing_tiles: float = 2.0  # Inside the ring: where a hand throws, clear of the tiles.
    least_thing_pixels: int = 3  # A die is three pixels wide.
    most_things: int = 40
    least_hand_pixels: int = 12  # With fewer changed, the arm detector need not run.


@dataclass
class Dice:
    """How dice are followed through a throw."""

    still_seconds: float = 0.19  # A tumbling die does not pause for so long.
    spin_check_seconds: float = 0.09  # After it is read, its close-up must stay the same so long.
    spin_share: float = 0.1  # Of its brightness: a close-up that changes more shows motion.
    close_up_sides: float = 1.3  # In its own sides, so that its corners show.
    restless_seconds: float = 1.0
    seen_chance: float = 0.2  # That a die is where a read puts it.
    sure_chance: float = 0.98  # Of a face, for another face to mean that the die was turned.
    read_chance: float = 0.99  # Of every face, for no more reads to be needed.
    most_reads: int = 8
    same_place_sides: float = 0.6
    reach_pixels: int = 2  # A die's own pixels lie so near its middle,
    arm_reach_pixels: int = 3  # and an arm this near may hide it.
    same_pattern_share: float = 0.5  # With less of its contrast left, it has gone.
    slid_seconds: float = 0.1  # A die that moves on for longer after the hand has left it rolls.
    fewest_thrown: int = 2  # One die in a new place may be a stray, unless all four are seen.
    knocked_seconds: float = 0.5  # A sure touch so soon after a die left has knocked it over.
    most_touches: int = 60  # Of one race, that are remembered.
    hold_seconds: float = 2.0  # A touch waits so long to learn whether a die was thrown again.


@dataclass
class Hands:
    """How hands are found, and followed from frame to frame."""

    most_hands: int = 12
    arm_log_odds: float = 0.3  # A cell with more is on an arm.
    vote_log_odds: float = -0.8  # A cell with more votes for a hand.
    least_cells: float = 1.5  # A fingertip at the picture's edge has about two.
    alike_sigmas: float = 2.0  # Two votes for one hand lie no further apart,
    vote_slack_pixels: float = 1.0  # with this added to each sigma.
    least_chance: float = 0.3  # The hand reader's, that it is a hand.
    same_hand_pixels: float = 13.2  # Palm and forearm together: two poses this near are one.
    history_frames: int = 160  # At 60 a second, a little more than the landing reader is shown.
    plain_cells: float = 10  # A pose with so many cells,
    plain_chance: float = 0.7  # this chance,
    plain_sigma_pixels: float = 6  # and no larger an error is plainly a hand.
    confirming_frames: int = 2  # A track needs so many of those,
    confirming_pixels: float = 6  # and must move so far, since shadows and prints do not.
    fleeting_frames: int = 4  # One that lasts longer may have landed all the same, half hidden.
    resting_pixels: float = 4.8  # In a frame. A slower hand is read again where it was.
    turning_pixels: float = 3  # In a frame, along the arm: it reaches, or it leaves.
    flying_pixels_per_second: float = 48
    slack_pixels: float = 2  # Of a hand's place from frame to frame.
    turn_slack_radians: float = 0.05
    palm_sigmas: float = 1.5  # The forearm is placed less well than the palm.
    worst_misfit: float = 6.0  # A hand's own next pose has about 1.
    longest_hidden_seconds: float = 0.4  # Then its track ends.
    longest_covered_seconds: float = 0.6  # The hand reader alone would keep a false hand alive.
    longest_freeze_seconds: float = 2.0  # A longer standstill is the players', not the camera's.


@dataclass
class Touches:
    """When the touch reader and the landing reader are asked, and a touch is told."""

    reach_tiles: float = 2.5  # A hand any further from the tiles cannot land by the next frame.
    over_tile_tiles: float = 1.6  # From a tile's centre, fingers or palm may be on it.
    slow_pixels: float = 9  # In a frame. A faster hand is a blur, and is on no tile.
    comparable_pixels: float = 5.4  # Close-ups from further apart show no stillness.
    ask_gap_seconds: float = 0.06
    stop_seconds: float = 0.42  # A finger that counts moves on sooner.
    # A touch with these log odds waits so long for what the hand does next. One that may win
    # waits no longer than the race goes on anyway.
    patience_log_odds: tuple[float, ...] = (2.2, 2.9, 5.0, 5.6)
    patience_seconds: tuple[float, ...] = (1.6, 1.1, 1.0, 0.42)
    rise_seconds: float = 0.2  # One touch's chance takes no longer to rise.
    ruled_out_chance: float = 0.02  # Frames below this hold up no call.
    sure_chance: float = 0.97  # Such a hand needs no more close-ups, and may have won.
    likelier_log_odds: float = 1.5  # A hand that stays in place is told again if it gains this.
    left_pixels: float = 9.6  # Fingers further from a touch have left it.
    least_margin_seconds: float = 0.003
    time_sigmas: float = 3.0  # A touch's margin of time, in the landing reader's likely errors.
    at_die_tiles: float = 1.5  # A hand that pauses this near to a die may be taking it,
    dice_errand_seconds: float = 3.0  # and may still be busy with it this much later.
    resting_pixels: float = 1.2  # In a frame.
    turning_frames: int = 4  # A hand turns back within so many.
    shortest_tap_seconds: float = 0.06  # A shorter wait between frames hides no tap.
    tap_tiles: float = 0.6  # From a tile's centre.
    longest_dart_pixels: float = 72  # How far a hand can have gone on unseen.
    tap_chance: float = 0.1  # For each tile that it may have reached,
    most_tap_chance: float = 0.4  # and for all together.


@dataclass
class TileChoice:
    """Which tile a hand is on. Weights are beside 1 for fingers on a tile's very middle."""

    finger_height_tiles: float = 0.4  # Of the back of a finger on a tile, or on another finger.
    middle_tiles: float = 0.2  # Fingers lie anywhere so near to the centre,
    scatter_tiles: float = 0.12  # and further out by this sigma,
    sigma_share: float = 0.8  # with this share of the hand reader's own.
    tail_degrees: float = 10  # Of Student's distribution.
    past_tile_tiles: tuple[float, float] = (0.5, 0.8)  # Between these the palm begins to count.
    palm_shares: tuple[float, float] = (-0.15, 0.45)  # Its extent, on the way to the fingers.
    no_tile_weight: float = 0.001
    least_chance: float = 0.001  # Of a tile, to be named.


@dataclass
class Seat:
    """Where a hand's player sits."""

    shoulder_tiles: float = 7.0  # From the ring outward.
    shoulder_height_tiles: float = 3.5  # Under a leaning camera an arm's line misleads by this.
    waiting_hand_tiles: float = 6.0  # From the ring outward: where a reach begins.
    least_sigma_hours: float = 0.18  # A shoulder is not the middle of a seat.
    way_sigma_radians: float = 0.1  # A bent arm points beside its shoulder.
    approach_weight: float = 1.6  # An arm on its way in is seen in several frames.
    other_arm_hours: float = 0.55  # A pose that points further off may be another arm's.
    path_tiles: float = 1.5  # So long a path shows a direction,
    path_sigma_hours: float = 0.16  # this surely.
    scrap_cells: float = 8  # A hand that shows less may be confused with another,
    confused_sigma_hours: float = 0.25  # which adds this.


@dataclass
class Settings:
    """All the tracker's settings, by the part that reads them."""

    pace: Pace = field(default_factory=Pace)
    gaps: Gaps = field(default_factory=Gaps)
    view: View = field(default_factory=View)
    background: Background = field(default_factory=Background)
    dice: Dice = field(default_factory=Dice)
    hands: Hands = field(default_factory=Hands)
    touch: Touches = field(default_factory=Touches)
    tile: TileChoice = field(default_factory=TileChoice)
    seat: Seat = field(default_factory=Seat)


SETTINGS = Settings()
