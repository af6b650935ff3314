//! Plays a belt's sound.

use godot::classes::audio_stream_wav::{Format, LoopMode};
use godot::classes::{AudioServer, AudioStream, AudioStreamPlayer3D, AudioStreamWav, Engine};
use godot::prelude::*;
use shikake_core::conveyor::hum;

use crate::support::{scene, shared};

/// Beyond this many metres a belt is silent, and takes up no voice.
const EARSHOT: f32 = 25.0;
/// At a `hum_volume` of 1, so that a hall of belts stays in the background.
const LEVEL: f32 = 0.2;

/// How a belt should sound in this frame.
pub struct Sound<'a> {
    /// The point that is nearest to the listener, in the belt's space, and how far that is.
    pub nearest: Option<(Vector3, f32)>,
    pub speed: f32,
    pub volume: f32,
    pub bus: &'a StringName,
    pub stream: Option<&'a Gd<AudioStream>>,
}

impl Sound<'_> {
    pub fn is_audible(&self) -> bool {
        self.speed != 0.0 && self.nearest.is_some_and(|(_, distance)| distance < EARSHOT)
    }
}

pub struct Hum {
    player: Gd<AudioStreamPlayer3D>,
    default: Gd<AudioStream>,
    is_heard: bool,
}

impl Hum {
    pub fn listener(belt: &Node) -> Option<Vector3> {
        let own = belt.get_viewport()?.get_audio_listener_3d().map(Gd::upcast::<Node3D>);
        own.or_else(|| scene::camera_of(belt).map(Gd::upcast)).map(|it| it.get_global_position())
    }

    pub fn new(belt: &mut Node) -> Self {
        let mut player = AudioStreamPlayer3D::new_alloc();
        player.set_name("Hum");
        player.set_unit_size(2.0);
        player.set_max_distance(EARSHOT);
        scene::add_internal(belt, &player);
        // The dummy driver mixes too seldom to let go of a sound before Godot quits, which is a leak.
        let is_heard = AudioServer::singleton().get_driver_name() != "Dummy"
            || !Engine::singleton().get_write_movie_path().is_empty();
        Self { player, default: shared::resource("belt hum", default_stream).upcast(), is_heard }
    }

    pub fn play(&mut self, sound: &Sound) {
        let (player, stream) = (&mut self.player, sound.stream.unwrap_or(&self.default));
        let Some((position, _)) = sound.nearest.filter(|_| sound.is_audible()) else {
            player.set_volume_linear(0.0);
            return player.stop();
        };
        let (pitch, volume) = hum::pitch_and_volume(sound.speed);
        player.set_position(position);
        player.set_pitch_scale(pitch);
        player.set_volume_linear(volume * sound.volume * LEVEL);
        // Near the belt it gets no louder than it is at `unit_size`.
        let loudest = player.get_volume_db();
        player.set_max_db(loudest + 3.0);
        if player.get_bus() != *sound.bus {
            player.set_bus(sound.bus);
        }
        if player.get_stream().as_ref() != Some(stream) {
            player.set_stream(stream);
        }
        if self.is_heard && !player.is_playing() {
            // Belts that start together would otherwise sound as one.
            let phase = (player.instance_id().to_i64() >> 24 & 15) as f64 / 16.0;
            player.play_ex().from_position((phase * stream.get_length()) as f32).done();
        }
    }
}

fn default_stream() -> Gd<AudioStreamWav> {
    let (samples, mut stream) = (hum::samples(), AudioStreamWav::new_gd());
    stream.set_format(Format::FORMAT_16_BITS);
    stream.set_mix_rate(hum::RATE as i32);
    stream.set_data(&samples.iter().flat_map(|sample| sample.to_le_bytes()).collect());
    stream.set_loop_mode(LoopMode::FORWARD);
    stream.set_loop_end(samples.len() as i32);
    stream
}
